package dev.weir.admin.records;

import dev.weir.channel.NodeConnections;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.FetchResponse;

/**
 * Fetches committed batches as they are stored. It does without Kafka's consumer, because that
 * expands each record whole, however large it is.
 */
final class BatchFetcher implements AutoCloseable {
    /** The last version that names topics. Later ones need ids, which older clusters lack. */
    private static final short VERSION = 12;

    private static final int MAX_WAIT_MILLIS = 500;
    private static final int MAX_BYTES = 2 << 20;
    private static final int MAX_PARTITION_BYTES = 256 << 10;

    private final NodeConnections connections;

    /** Takes the settings of an admin client. */
    BatchFetcher(Map<String, Object> settings) {
        connections = new NodeConnections(settings);
    }

    /** Throws {@link IOException} if the node does not answer. Each partition has an error code of its own. */
    Map<TopicPartition, FetchResponseData.PartitionData> fetch(Node leader, Map<TopicPartition, Long> offsets)
            throws IOException {
        Map<TopicPartition, FetchRequest.PartitionData> wanted = new HashMap<>();
        offsets.forEach((partition, offset) -> wanted.put(
                partition,
                new FetchRequest.PartitionData(
                        Uuid.ZERO_UUID,
                        offset,
                        FetchRequest.INVALID_LOG_START_OFFSET,
                        MAX_PARTITION_BYTES,
                        Optional.empty())));
        var request = FetchRequest.Builder.forConsumer(VERSION, MAX_WAIT_MILLIS, 1, wanted)
                .isolationLevel(IsolationLevel.READ_COMMITTED)
                .setMaxBytes(MAX_BYTES);

        var response = (FetchResponse) connections.send(leader, request, connections.requestMillis());
        if (response.error() != Errors.NONE) {
            throw response.error().exception();
        }
        return response.responseData(Map.of(), VERSION);
    }

    @Override
    public void close() {
        connections.close();
    }
}
