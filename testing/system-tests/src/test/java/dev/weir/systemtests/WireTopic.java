package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DeleteRecordsRequestData;
import org.apache.kafka.common.message.DeleteRecordsRequestData.DeleteRecordsPartition;
import org.apache.kafka.common.message.DeleteRecordsRequestData.DeleteRecordsTopic;
import org.apache.kafka.common.message.DeleteRecordsResponseData;
import org.apache.kafka.common.message.DescribeProducersRequestData;
import org.apache.kafka.common.message.DescribeProducersResponseData;
import org.apache.kafka.common.message.DescribeProducersResponseData.ProducerState;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsTopic;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestPartition;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestTopic;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopic;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.requests.FetchResponse;

/** One topic, through single requests. What it reads comes back as text that is the same for any broker. */
record WireTopic(WireSession session, String name, Uuid id) {
    static final int PARTITIONS = 3;
    /** Before every marker, and not so long before that a broker would start a new segment. */
    static final long FIRST_TIMESTAMP = System.currentTimeMillis() - 3_600_000;

    static final int TIMESTAMP_RANGE = 1000;

    static WireTopic create(WireSession session, String name) {
        var request = new CreateTopicsRequestData().setTimeoutMs(60_000);
        request.topics()
                .add(new CreateTopicsRequestData.CreatableTopic()
                        .setName(name)
                        .setNumPartitions(PARTITIONS)
                        .setReplicationFactor((short) 1));
        Uuid id = session.call(request, 7, CreateTopicsResponseData.class)
                .topics()
                .find(name)
                .topicId();
        WireTopic topic = new WireTopic(session, name, id);
        for (int index = 0; index < PARTITIONS; index++) {
            int partition = index;
            WireSession.poll(() -> topic.listOffset(partition, -1, IsolationLevel.READ_UNCOMMITTED), "0"::equals);
        }
        return topic;
    }

    /** Their timestamps are out of order, and follow from the values. */
    SimpleRecord[] recordsOf(String... values) {
        return Stream.of(values)
                .map(value -> new SimpleRecord(
                        FIRST_TIMESTAMP + Math.floorMod(value.hashCode() * 7919, TIMESTAMP_RANGE),
                        value.getBytes(UTF_8)))
                .toArray(SimpleRecord[]::new);
    }

    Errors write(int partition, String... values) {
        return produce(
                null, partition, MemoryRecords.withRecords(Compression.gzip().build(), recordsOf(values)), 12);
    }

    Errors produce(String transactionalId, int partition, MemoryRecords batch, int version) {
        var request = new ProduceRequestData()
                .setTransactionalId(transactionalId)
                .setAcks((short) -1)
                .setTimeoutMs(60_000);
        var data = new PartitionProduceData().setIndex(partition).setRecords(batch);
        request.topicData()
                .add(new TopicProduceData().setName(name).setTopicId(id).setPartitionData(List.of(data)));
        var answers = session.call(request, version, ProduceResponseData.class).responses();
        return Errors.forCode(
                answers.iterator().next().partitionResponses().get(0).errorCode());
    }

    /** Returns the new start, or the error. */
    String deleteRecords(int partition, long offset) {
        var asked = new DeleteRecordsPartition().setPartitionIndex(partition).setOffset(offset);
        var request = new DeleteRecordsRequestData()
                .setTimeoutMs(60_000)
                .setTopics(List.of(new DeleteRecordsTopic().setName(name).setPartitions(List.of(asked))));
        var result = session.call(request, 2, DeleteRecordsResponseData.class)
                .topics()
                .find(name)
                .partitions()
                .find(partition);
        return text(result.errorCode(), result.lowWatermark());
    }

    /** Returns the offset, or the error. */
    String listOffset(int partition, long timestamp, IsolationLevel isolation) {
        var asked = new ListOffsetsPartition().setPartitionIndex(partition).setTimestamp(timestamp);
        var request = new ListOffsetsRequestData()
                .setReplicaId(-1)
                .setIsolationLevel(isolation.id())
                .setTopics(List.of(new ListOffsetsTopic().setName(name).setPartitions(List.of(asked))));
        var found = session.call(request, 9, ListOffsetsResponseData.class)
                .topics()
                .get(0)
                .partitions()
                .get(0);
        return text(found.errorCode(), found.offset());
    }

    /**
     * When a delete cuts a batch of an open transaction, Apache Kafka reports that batch's first offset, which no fetch
     * may ask for. Weir reports the start.
     */
    long stableOffset(int partition) {
        return Math.max(
                Long.parseLong(listOffset(partition, -1, IsolationLevel.READ_COMMITTED)),
                Long.parseLong(listOffset(partition, -2, IsolationLevel.READ_COMMITTED)));
    }

    FetchResponseData.PartitionData fetch(int partition, long offset, IsolationLevel isolation, int maxBytes) {
        var asked = new FetchPartition()
                .setPartition(partition)
                .setFetchOffset(offset)
                .setPartitionMaxBytes(maxBytes);
        var request = new FetchRequestData()
                .setIsolationLevel(isolation.id())
                .setTopics(List.of(new FetchTopic().setTopic(name).setPartitions(List.of(asked))));
        return session.call(request, 12, FetchResponseData.class)
                .responses()
                .get(0)
                .partitions()
                .get(0);
    }

    /** What a {@code read_committed} consumer gets from the start, with the markers that it passes. */
    List<String> readCommitted(int partition) {
        long start = Long.parseLong(listOffset(partition, -2, IsolationLevel.READ_COMMITTED));
        return read(partition, start, IsolationLevel.READ_COMMITTED, 1 << 20);
    }

    /** Fetches until nothing more comes, dropping aborted records as a client does. Each entry is "offset:value". */
    List<String> read(int partition, long from, IsolationLevel isolation, int maxBytes) {
        List<String> seen = new ArrayList<>();
        for (long next = from, before = -1; next > before; ) {
            before = next;
            var fetched = fetch(partition, next, isolation, maxBytes);
            if (fetched.errorCode() != 0) {
                return List.of(Errors.forCode(fetched.errorCode()).name());
            }
            var aborts = new ArrayList<>(Objects.requireNonNullElse(fetched.abortedTransactions(), List.of()));
            for (RecordBatch batch : FetchResponse.recordsOrFail(fetched).batches()) {
                Optional<FetchResponseData.AbortedTransaction> abort = aborts.stream()
                        .filter(each ->
                                each.producerId() == batch.producerId() && each.firstOffset() <= batch.lastOffset())
                        .findFirst();
                if (batch.isControlBatch()) {
                    abort.ifPresent(aborts::remove);
                }
                if (batch.isControlBatch() || abort.isEmpty()) {
                    list(batch, from, seen);
                }
                next = batch.nextOffset();
            }
        }
        return seen;
    }

    private static void list(RecordBatch batch, long from, List<String> seen) {
        for (var record : batch) {
            if (record.offset() >= from) {
                seen.add(record.offset() + ":"
                        + (batch.isControlBatch()
                                ? ControlRecordType.parse(record.key())
                                : UTF_8.decode(record.value())));
            }
        }
    }

    Errors commit(String group, int partition, long offset) {
        var sent =
                new OffsetCommitRequestPartition().setPartitionIndex(partition).setCommittedOffset(offset);
        var request = new OffsetCommitRequestData()
                .setGroupId(group)
                .setTopics(List.of(new OffsetCommitRequestTopic().setName(name).setPartitions(List.of(sent))));
        return Errors.forCode(session.call(request, 8, OffsetCommitResponseData.class)
                .topics()
                .get(0)
                .partitions()
                .get(0)
                .errorCode());
    }

    /** Returns the group's offset, or the error. */
    String committed(String group, int partition, boolean requireStable) {
        var request = new OffsetFetchRequestData()
                .setGroupId(group)
                .setRequireStable(requireStable)
                .setTopics(
                        List.of(new OffsetFetchRequestTopic().setName(name).setPartitionIndexes(List.of(partition))));
        var found = session.call(request, 7, OffsetFetchResponseData.class)
                .topics()
                .get(0)
                .partitions()
                .get(0);
        return text(found.errorCode(), found.committedOffset());
    }

    List<ProducerState> producers(int partition) {
        var request = new DescribeProducersRequestData();
        request.topics()
                .add(new DescribeProducersRequestData.TopicRequest()
                        .setName(name)
                        .setPartitionIndexes(List.of(partition)));
        return session.call(request, 0, DescribeProducersResponseData.class)
                .topics()
                .iterator()
                .next()
                .partitions()
                .get(0)
                .activeProducers();
    }

    private static String text(short errorCode, long value) {
        return errorCode == 0 ? Long.toString(value) : Errors.forCode(errorCode).name();
    }
}
