package dev.weir.broker.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.sim.Batches;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DeleteRecordsRequestData;
import org.apache.kafka.common.message.DeleteRecordsResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;

/** Requests of the data path, for one topic, and the parts of their responses that tests look at. */
public record Requests(String topic, Uuid topicId) {
    public static final int PRODUCE_VERSION = 12;
    public static final int FETCH_VERSION = 12;

    public static Requests forNewTopic(TestBroker broker, String topic, int partitions, String... config) {
        return new Requests(topic, broker.createTopic(topic, partitions, config));
    }

    public ProduceRequestData produce(int partition, ByteBuffer batch) {
        ProduceRequestData request =
                new ProduceRequestData().setAcks((short) -1).setTimeoutMs(30_000);
        PartitionProduceData data =
                new PartitionProduceData().setIndex(partition).setRecords(MemoryRecords.readableRecords(batch));
        request.topicData()
                .add(new TopicProduceData().setName(topic).setTopicId(topicId).setPartitionData(List.of(data)));
        return request;
    }

    public PartitionProduceResponse send(RawClient client, int partition, ByteBuffer batch) {
        return only(client.call(produce(partition, batch), PRODUCE_VERSION, ProduceResponseData.class));
    }

    public static PartitionProduceResponse only(ProduceResponseData response) {
        return response.responses().iterator().next().partitionResponses().get(0);
    }

    /** A fetch with no session that does not wait. */
    public FetchRequestData fetch(FetchPartition... partitions) {
        FetchTopic wanted = new FetchTopic().setTopic(topic).setTopicId(topicId).setPartitions(List.of(partitions));
        return new FetchRequestData()
                .setMinBytes(1)
                .setMaxBytes(Integer.MAX_VALUE)
                .setTopics(partitions.length == 0 ? List.of() : List.of(wanted));
    }

    public static FetchPartition at(int partition, long offset) {
        return new FetchPartition()
                .setPartition(partition)
                .setFetchOffset(offset)
                .setPartitionMaxBytes(1 << 20);
    }

    public FetchResponseData.PartitionData read(RawClient client, int partition, long offset) {
        return partitionsOf(client.call(fetch(at(partition, offset)), FETCH_VERSION, FetchResponseData.class))
                .get(0);
    }

    public static List<FetchResponseData.PartitionData> partitionsOf(FetchResponseData response) {
        return response.responses().stream()
                .flatMap(topic -> topic.partitions().stream())
                .toList();
    }

    public static List<Batches.Stored> recordsOf(FetchResponseData.PartitionData partition) {
        return Batches.decode(((MemoryRecords) partition.records()).buffer());
    }

    public static List<String> valuesOf(FetchResponseData.PartitionData partition) {
        return recordsOf(partition).stream().map(Batches.Stored::value).toList();
    }

    public ListOffsetsResponseData.ListOffsetsPartitionResponse listOffset(
            RawClient client, int partition, long timestamp, int version) {
        var asked = new ListOffsetsRequestData.ListOffsetsPartition()
                .setPartitionIndex(partition)
                .setTimestamp(timestamp);
        var topics = List.of(
                new ListOffsetsRequestData.ListOffsetsTopic().setName(topic).setPartitions(List.of(asked)));
        return client.call(
                        new ListOffsetsRequestData().setReplicaId(-1).setTopics(topics),
                        version,
                        ListOffsetsResponseData.class)
                .topics()
                .get(0)
                .partitions()
                .get(0);
    }

    public long offsetAt(RawClient client, long timestamp) {
        var answer = listOffset(client, 0, timestamp, 11);
        assertThat(Errors.forCode(answer.errorCode())).isEqualTo(Errors.NONE);
        return answer.offset();
    }

    public DeleteRecordsResponseData.DeleteRecordsPartitionResult deleteRecords(
            RawClient client, int partition, long offset, int version) {
        var asked = new DeleteRecordsRequestData.DeleteRecordsPartition()
                .setPartitionIndex(partition)
                .setOffset(offset);
        var topics = List.of(
                new DeleteRecordsRequestData.DeleteRecordsTopic().setName(topic).setPartitions(List.of(asked)));
        return client.call(new DeleteRecordsRequestData().setTopics(topics), version, DeleteRecordsResponseData.class)
                .topics()
                .find(topic)
                .partitions()
                .find(partition);
    }
}
