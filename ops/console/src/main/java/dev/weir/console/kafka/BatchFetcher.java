package dev.weir.console.kafka;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.ApiVersions;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.DefaultHostResolver;
import org.apache.kafka.clients.ManualMetadataUpdater;
import org.apache.kafka.clients.NetworkClient;
import org.apache.kafka.clients.NetworkClientUtils;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.FetchResponse;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.LogContext;

/**
 * Fetches committed batches as they are stored. It uses the network client that lies below Kafka's consumer, because the
 * consumer expands each record whole, however large it is.
 */
final class BatchFetcher implements AutoCloseable {
    /** The last version that names topics. Later ones need ids, which older clusters lack. */
    private static final short VERSION = 12;

    private static final int MAX_WAIT_MILLIS = 500;
    private static final int MAX_BYTES = 2 << 20;
    private static final int MAX_PARTITION_BYTES = 256 << 10;

    private final Metrics metrics = new Metrics();
    private final ManualMetadataUpdater nodes = new ManualMetadataUpdater();
    private final int requestMillis;
    private final NetworkClient network;

    /** Takes the settings of an admin client. */
    BatchFetcher(Map<String, Object> settings) {
        var config = new AbstractConfig(AdminClientConfig.configDef(), settings, false);
        requestMillis = config.getInt(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG);
        network = ClientUtils.createNetworkClient(
                config,
                config.getList(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG),
                config.getString(AdminClientConfig.CLIENT_ID_CONFIG),
                metrics,
                "console",
                new LogContext(),
                new ApiVersions(),
                Time.SYSTEM,
                1,
                requestMillis,
                null,
                nodes,
                new DefaultHostResolver(),
                null,
                null);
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

        nodes.setNodes(List.of(leader));
        if (!NetworkClientUtils.awaitReady(network, leader, Time.SYSTEM, requestMillis)) {
            throw new IOException("No connection to node " + leader.id());
        }
        var call = network.newClientRequest(leader.idString(), request, Time.SYSTEM.milliseconds(), true);
        var response = (FetchResponse)
                NetworkClientUtils.sendAndReceive(network, call, Time.SYSTEM).responseBody();
        if (response.error() != Errors.NONE) {
            throw response.error().exception();
        }
        return response.responseData(Map.of(), VERSION);
    }

    @Override
    public void close() {
        try (metrics) {
            network.close();
        }
    }
}
