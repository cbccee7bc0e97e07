package dev.weir.broker.group.consumer;

import dev.weir.broker.catalog.Catalog;
import dev.weir.log.loop.Loop;
import dev.weir.log.table.TableChange;
import dev.weir.settings.Settings;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;

/** What a consumer group needs from its coordinator. */
public interface ConsumerHost {
    String groupId();

    int maxMembers();

    Loop loop();

    Catalog catalog();

    /** Those of {@link dev.weir.nodesettings.GroupSettings}, as they are now. */
    Settings settings();

    /** Reports later, with {@link Errors#NONE} once the changes are durable, or else the error for the client. */
    void storeMembers(List<TableChange> changes, Consumer<Errors> done);
}
