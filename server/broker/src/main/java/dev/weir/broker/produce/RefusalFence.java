package dev.weir.broker.produce;

import dev.weir.broker.api.ClientConnection;
import dev.weir.log.PartitionId;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps one connection's order through a refusal. When a batch is refused with an error that its producer retries,
 * the batches already queued behind it for that partition are refused too, so that none overtakes it.
 */
final class RefusalFence {
    private final ClientConnection connection;
    /** Each entry is used on its partition's loop, or on the connection's while no lane here has the partition. */
    private final Map<PartitionId, Long> refusedThroughRequest = new ConcurrentHashMap<>();

    RefusalFence(ClientConnection connection) {
        this.connection = connection;
    }

    void recordRefusal(PartitionId partition) {
        refusedThroughRequest.put(partition, connection.requestsReceived());
    }

    boolean blocks(PartitionId partition, long request) {
        Long through = refusedThroughRequest.get(partition);
        if (through != null && request > through) {
            refusedThroughRequest.remove(partition);
        }
        return through != null && request <= through;
    }
}
