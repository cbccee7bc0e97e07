package dev.weir.broker.group.classic;

import dev.weir.broker.group.store.MembershipRecord;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.GrowthPriority;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;

/** What a classic group needs from its coordinator. */
public interface GroupHost {
    String groupId();

    int maxMembers();

    Loop loop();

    boolean hasMemoryFor(long bytes, GrowthPriority growth);

    /** Counts memory that members take, stored or not. Negative bytes are given back. */
    void hold(long bytes);

    /** Reports later, with {@link Errors#NONE} once the record is durable, or else the error for the client. */
    void store(MembershipRecord record, Consumer<Errors> done);

    /** A promised member id was never used, so the group may have nothing left to remember. */
    void promiseLapsed();
}
