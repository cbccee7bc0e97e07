package dev.weir.broker.share.link;

import dev.weir.log.PartitionId;
import java.util.Map;
import java.util.function.Consumer;

/** Takes an order to the leaders of its partitions. Callable from any thread. */
public interface ShareStates {
    /** Each partition gets an answer, on any thread. After an error the order may yet be carried out. */
    void send(ShareOrder order, Consumer<Map<PartitionId, ShareSummary>> done);
}
