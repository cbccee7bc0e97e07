package dev.weir.broker.transaction;

import dev.weir.log.sim.Batches;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionDecision;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.common.message.AddOffsetsToTxnRequestData;
import org.apache.kafka.common.message.AddOffsetsToTxnResponseData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData.AddPartitionsToTxnTopic;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.EndTxnResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestPartition;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestTopic;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;

/** Builds and sends one producer's requests. It takes up a new identity when the answer that brings it is read. */
final class SimProducer {
    static final int TIMEOUT_MILLIS = 10_000;

    final boolean version2;
    ProducerIdentity identity = ProducerIdentity.NONE;

    private final TransactionRig rig;
    private final String transactionalId;
    private final int[] sequences = new int[TransactionRig.PARTITIONS];

    SimProducer(TransactionRig rig, String transactionalId, boolean version2) {
        this.rig = rig;
        this.transactionalId = transactionalId;
        this.version2 = version2;
    }

    private <R extends ApiMessage> Sent<R> send(
            ApiMessage request, int version, Class<R> type, Function<R, Errors> errorOf) {
        return new Sent<>(rig.sim, () -> rig.post(request, version, type), errorOf);
    }

    private Errors become(short errorCode, long id, short epoch) {
        if (errorCode == 0 && id >= 0) {
            identity = new ProducerIdentity(id, epoch);
            Arrays.fill(sequences, 0);
        }
        return Errors.forCode(errorCode);
    }

    Sent<?> initialise() {
        var request = new InitProducerIdRequestData()
                .setTransactionalId(transactionalId)
                .setTransactionTimeoutMs(TIMEOUT_MILLIS);
        return send(
                request,
                5,
                InitProducerIdResponseData.class,
                answer -> become(answer.errorCode(), answer.producerId(), answer.producerEpoch()));
    }

    Sent<?> addPartitions(List<Integer> partitions) {
        var request = new AddPartitionsToTxnRequestData()
                .setV3AndBelowTransactionalId(transactionalId)
                .setV3AndBelowProducerId(identity.id())
                .setV3AndBelowProducerEpoch(identity.epoch());
        request.v3AndBelowTopics()
                .add(new AddPartitionsToTxnTopic().setName(rig.topic.name()).setPartitions(partitions));
        return send(
                request,
                3,
                AddPartitionsToTxnResponseData.class,
                answer -> Errors.forCode(answer.resultsByTopicV3AndBelow()
                        .find(rig.topic.name())
                        .resultsByPartition()
                        .find(partitions.get(0))
                        .partitionErrorCode()));
    }

    Sent<?> addGroup() {
        var request = new AddOffsetsToTxnRequestData()
                .setTransactionalId(transactionalId)
                .setProducerId(identity.id())
                .setProducerEpoch(identity.epoch())
                .setGroupId(TransactionRig.GROUP);
        return send(request, 4, AddOffsetsToTxnResponseData.class, answer -> Errors.forCode(answer.errorCode()));
    }

    /** Writes the value to each partition. The error is that of the first to fail. */
    Sent<?> produce(List<Integer> partitions, String value) {
        var data = new TopicProduceData().setName(rig.topic.name());
        for (int partition : partitions) {
            ByteBuffer batch = Batches.transactional(identity.id(), identity.epoch(), sequences[partition]++, value);
            data.partitionData()
                    .add(new PartitionProduceData()
                            .setIndex(partition)
                            .setRecords(MemoryRecords.readableRecords(batch)));
        }
        var request =
                new ProduceRequestData().setTransactionalId(transactionalId).setAcks((short) -1);
        request.topicData().add(data);
        return send(
                request,
                version2 ? 12 : 11,
                ProduceResponseData.class,
                answer -> answer.responses().iterator().next().partitionResponses().stream()
                        .map(partition -> Errors.forCode(partition.errorCode()))
                        .filter(error -> error != Errors.NONE)
                        .findFirst()
                        .orElse(Errors.NONE));
    }

    Sent<?> sendOffset(int partition, long offset) {
        var sent = new TxnOffsetCommitRequestPartition()
                .setPartitionIndex(partition)
                .setCommittedOffset(offset);
        var request = new TxnOffsetCommitRequestData()
                .setTransactionalId(transactionalId)
                .setProducerId(identity.id())
                .setProducerEpoch(identity.epoch())
                .setGroupId(TransactionRig.GROUP)
                .setTopics(List.of(new TxnOffsetCommitRequestTopic()
                        .setName(rig.topic.name())
                        .setPartitions(List.of(sent))));
        return send(
                request,
                version2 ? 5 : 4,
                TxnOffsetCommitResponseData.class,
                answer -> Errors.forCode(
                        answer.topics().get(0).partitions().get(0).errorCode()));
    }

    Sent<?> end(TransactionDecision decision) {
        var request = new EndTxnRequestData()
                .setTransactionalId(transactionalId)
                .setProducerId(identity.id())
                .setProducerEpoch(identity.epoch())
                .setCommitted(decision == TransactionDecision.COMMIT);
        return send(
                request,
                version2 ? 5 : 4,
                EndTxnResponseData.class,
                answer -> become(answer.errorCode(), answer.producerId(), answer.producerEpoch()));
    }
}
