package dev.weir.systemtests;

import dev.weir.harness.WireConnection;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DeleteRecordsRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.DeleteRecordsRequest;
import org.apache.kafka.common.requests.DeleteRecordsResponse;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.FetchResponse;

/** Single requests, for the answers that the stock clients retry or hide. */
public record Wire(String bootstrapServers) {
    public record Deletion(Errors error, long lowWatermark) {}

    private static final short LAST_FETCH_VERSION_WITH_NAMES = 12;

    public Deletion deleteRecords(TopicPartition partition, long offset) throws IOException {
        var data = new DeleteRecordsRequestData().setTimeoutMs(30_000);
        data.topics()
                .add(new DeleteRecordsRequestData.DeleteRecordsTopic()
                        .setName(partition.topic())
                        .setPartitions(List.of(new DeleteRecordsRequestData.DeleteRecordsPartition()
                                .setPartitionIndex(partition.partition())
                                .setOffset(offset))));
        var response = (DeleteRecordsResponse) exchange(new DeleteRecordsRequest.Builder(data).build());
        var result =
                response.data().topics().find(partition.topic()).partitions().find(partition.partition());
        return new Deletion(Errors.forCode(result.errorCode()), result.lowWatermark());
    }

    public FetchResponseData.PartitionData fetch(TopicPartition partition, long offset) throws IOException {
        var wanted = new FetchRequest.PartitionData(Uuid.ZERO_UUID, offset, -1, 16 << 20, Optional.empty());
        FetchRequest request = FetchRequest.Builder.forConsumer(
                        LAST_FETCH_VERSION_WITH_NAMES, 0, 0, Map.of(partition, wanted))
                .build();
        return ((FetchResponse) exchange(request))
                .data()
                .responses()
                .get(0)
                .partitions()
                .get(0);
    }

    public AbstractResponse exchange(AbstractRequest request) throws IOException {
        try (var connection = new WireConnection(bootstrapServers)) {
            return connection.exchange(request.data(), request.version());
        }
    }
}
