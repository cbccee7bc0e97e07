package dev.weir.systemtests;

import dev.weir.harness.WireConnection;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Requests that each name every partition of a topic, and so make a node hold much for little work. */
public record Floods(String topic, int partitions) {

    public FetchResponseData fetch(WireConnection connection, int maxWaitMillis) throws IOException {
        var request = new FetchRequestData()
                .setSessionEpoch(0)
                .setMaxWaitMs(maxWaitMillis)
                .setMinBytes(1)
                .setMaxBytes(1 << 20);
        request.topics()
                .add(new FetchRequestData.FetchTopic()
                        .setTopic(topic)
                        .setPartitions(indexes()
                                .map(index -> new FetchRequestData.FetchPartition()
                                        .setPartition(index)
                                        .setPartitionMaxBytes(1 << 20))
                                .toList()));
        return (FetchResponseData) connection.exchange(request, (short) 12).data();
    }

    public Set<Errors> commit(WireConnection connection, String group, long offset) throws IOException {
        var request = new OffsetCommitRequestData().setGroupId(group);
        request.topics()
                .add(new OffsetCommitRequestData.OffsetCommitRequestTopic()
                        .setName(topic)
                        .setPartitions(indexes()
                                .map(index -> new OffsetCommitRequestData.OffsetCommitRequestPartition()
                                        .setPartitionIndex(index)
                                        .setCommittedOffset(offset))
                                .toList()));
        var response = (OffsetCommitResponseData)
                connection.exchange(request, (short) 8).data();
        return response.topics().get(0).partitions().stream()
                .map(partition -> Errors.forCode(partition.errorCode()))
                .collect(Collectors.toSet());
    }

    public static long newProducer(WireConnection connection) throws IOException {
        var request = new InitProducerIdRequestData().setTransactionalId(null);
        return ((InitProducerIdResponseData)
                        connection.exchange(request, (short) 4).data())
                .producerId();
    }

    public List<ProduceResponseData.PartitionProduceResponse> produce(
            WireConnection connection, long producerId, int sequence) throws IOException {
        MemoryRecords batch = MemoryRecords.withIdempotentRecords(
                Compression.NONE,
                producerId,
                (short) 0,
                sequence,
                new SimpleRecord(System.currentTimeMillis(), new byte[1]));
        var request = new ProduceRequestData().setAcks((short) -1).setTimeoutMs(30_000);
        request.topicData()
                .add(new ProduceRequestData.TopicProduceData()
                        .setName(topic)
                        .setPartitionData(indexes()
                                .map(index -> new ProduceRequestData.PartitionProduceData()
                                        .setIndex(index)
                                        .setRecords(batch))
                                .toList()));
        var response =
                (ProduceResponseData) connection.exchange(request, (short) 9).data();
        return response.responses().iterator().next().partitionResponses();
    }

    private Stream<Integer> indexes() {
        return IntStream.range(0, partitions).boxed();
    }
}
