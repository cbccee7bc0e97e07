package dev.weir.broker.share;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.api.ClientConnection;
import dev.weir.broker.fakes.Call;
import dev.weir.log.loop.Loop;
import dev.weir.log.sim.Batches;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareFetchRequestData.AcknowledgementBatch;
import org.apache.kafka.common.message.ShareFetchRequestData.FetchPartition;
import org.apache.kafka.common.message.ShareFetchRequestData.FetchTopic;
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;

/** One member's connection and session, with one request at a time. */
final class ShareConnection {
    /** What the guard finds for each request. */
    boolean mayRead = true;

    private final ShareRig rig;
    private final Loop shard;
    private final Map<Class<?>, Object> attachments = new HashMap<>();
    private Call<ShareFetchResponseData> call;
    private int nextEpoch;

    record Delivery(int partition, long offset, int count, String value) {}

    /** Of one offset. */
    record Outcome(int partition, long offset, byte type) {}

    ShareConnection(ShareRig rig, int shard) {
        this.rig = rig;
        this.shard = rig.laneOf(shard).loop();
    }

    /** For all partitions, and at most this many records. */
    ShareFetchRequestData request(int maxRecords, List<Outcome> outcomes) {
        var topic = new FetchTopic().setTopicId(ShareRig.TOPIC.toUuid());
        for (int index = 0; index < rig.partitionCount; index++) {
            var partition = new FetchPartition().setPartitionIndex(index);
            outcomes.stream()
                    .filter(outcome -> outcome.partition() == partition.partitionIndex())
                    .forEach(outcome -> partition
                            .acknowledgementBatches()
                            .add(new AcknowledgementBatch()
                                    .setFirstOffset(outcome.offset())
                                    .setLastOffset(outcome.offset())
                                    .setAcknowledgeTypes(List.of(outcome.type()))));
            if (nextEpoch == 0 || !partition.acknowledgementBatches().isEmpty()) {
                topic.partitions().add(partition);
            }
        }
        var request = new ShareFetchRequestData()
                .setGroupId(ShareRig.GROUP)
                .setMemberId("member")
                .setShareSessionEpoch(nextEpoch)
                .setShareAcquireMode((byte) 1);
        request.topics().add(topic);
        return maxRecords == 0
                ? request.setMaxBytes(0).setIsRenewAck(true)
                : request.setMaxRecords(maxRecords).setMinBytes(1).setMaxWaitMs(60_000);
    }

    /** Nothing runs yet. */
    void start(ShareFetchRequestData request) {
        nextEpoch++;
        call = Call.send(rig.handlers, shard, request, 2, ShareFetchResponseData.class, attachments);
        call.limitTopics(topic -> mayRead);
    }

    /** Returns the offsets that it was given, or null if it is still waiting once everything has settled. */
    List<Long> fetch(int maxRecords) {
        return fetch(request(maxRecords, List.of()));
    }

    List<Long> fetch(ShareFetchRequestData request) {
        start(request);
        return settled();
    }

    List<Long> settled() {
        rig.simulation.settle();
        return isWaiting() ? null : deliveries().stream().map(Delivery::offset).toList();
    }

    /** In partition 0. */
    Errors acknowledge(byte type, long... offsets) {
        fetch(request(
                0,
                LongStream.of(offsets)
                        .mapToObj(offset -> new Outcome(0, offset, type))
                        .toList()));
        return acknowledgeError(0);
    }

    Errors acknowledgeError(int partition) {
        return answers()
                .filter(answer -> answer.partitionIndex() == partition)
                .map(answer -> Errors.forCode(answer.acknowledgeErrorCode()))
                .findAny()
                .orElseThrow();
    }

    List<Errors> fetchErrors() {
        return answers().map(answer -> Errors.forCode(answer.errorCode())).toList();
    }

    boolean isWaiting() {
        return call != null && !call.isAnswered();
    }

    Errors error() {
        return Errors.forCode(call.response().errorCode());
    }

    int responseBytes() {
        return answers().mapToInt(answer -> answer.records().sizeInBytes()).sum();
    }

    private Stream<ShareFetchResponseData.PartitionData> answers() {
        return call.response().responses().stream().flatMap(topic -> topic.partitions().stream());
    }

    /** Those of the latest response. The value is null if its batches lack the record. */
    List<Delivery> deliveries() {
        List<Delivery> deliveries = new ArrayList<>();
        answers().forEach(answer -> {
            assertThat(Errors.forCode(answer.errorCode())).isEqualTo(Errors.NONE);
            Map<Long, String> values = new HashMap<>();
            Batches.decode(((MemoryRecords) answer.records()).buffer())
                    .forEach(record -> values.put(record.offset(), record.value()));
            answer.acquiredRecords()
                    .forEach(run -> LongStream.rangeClosed(run.firstOffset(), run.lastOffset())
                            .forEach(offset -> deliveries.add(new Delivery(
                                    answer.partitionIndex(), offset, run.deliveryCount(), values.get(offset)))));
        });
        return deliveries;
    }

    void close() {
        shard.execute(
                () -> attachments.values().forEach(attachment -> ((ClientConnection.Resource) attachment).close()));
    }
}
