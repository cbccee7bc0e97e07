package dev.weir.systemtests;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.AddOffsetsToTxnRequestData;
import org.apache.kafka.common.message.AddOffsetsToTxnResponseData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData.AddPartitionsToTxnTopic;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData.AddPartitionsToTxnTransaction;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData;
import org.apache.kafka.common.message.DescribeTransactionsRequestData;
import org.apache.kafka.common.message.DescribeTransactionsResponseData;
import org.apache.kafka.common.message.DescribeTransactionsResponseData.TransactionState;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.EndTxnResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestPartition;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestTopic;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;

/** A transactional producer that sends exactly what it is told to, in either protocol, and reports each error. */
final class WireProducer {
    final String transactionalId;
    long id = -1;
    short epoch = -1;

    private final WireTopic topic;
    private final Dialect dialect;
    private final Map<Integer, Integer> sequences = new HashMap<>();

    WireProducer(WireTopic topic, String transactionalId, Dialect dialect) {
        this.topic = topic;
        this.transactionalId = transactionalId;
        this.dialect = dialect;
    }

    /** Another process that has saved this one's identity. It does not follow later changes. */
    WireProducer copy() {
        WireProducer copy = new WireProducer(topic, transactionalId, dialect);
        copy.become(id, epoch);
        copy.sequences.putAll(sequences);
        return copy;
    }

    private void become(long newId, short newEpoch) {
        id = newId;
        epoch = newEpoch;
        sequences.clear();
    }

    private <R extends ApiMessage> R call(ApiMessage request, Class<R> responseType) {
        return topic.session().call(request, dialect.versionOf(ApiKeys.forId(request.apiKey())), responseType);
    }

    /** Takes the id over as a new instance. */
    Errors initialise(int timeoutMillis) {
        return initialise(new InitProducerIdRequestData().setTransactionTimeoutMs(timeoutMillis));
    }

    /** Asks for a new epoch as the instance that it is. */
    Errors resume() {
        return initialise(new InitProducerIdRequestData()
                .setTransactionTimeoutMs(60_000)
                .setProducerId(id)
                .setProducerEpoch(epoch));
    }

    private Errors initialise(InitProducerIdRequestData request) {
        var response = call(request.setTransactionalId(transactionalId), InitProducerIdResponseData.class);
        if (response.errorCode() == 0) {
            become(response.producerId(), response.producerEpoch());
        }
        return Errors.forCode(response.errorCode());
    }

    /** Returns the error of each partition, in the order given. */
    List<Errors> addPartitions(Integer... partitions) {
        var topics = new AddPartitionsToTxnRequestData.AddPartitionsToTxnTopicCollection();
        topics.add(new AddPartitionsToTxnTopic().setName(topic.name()).setPartitions(List.of(partitions)));
        var request = new AddPartitionsToTxnRequestData();
        boolean batched = dialect.versionOf(ApiKeys.ADD_PARTITIONS_TO_TXN) >= 4;
        if (batched) {
            request.transactions()
                    .add(new AddPartitionsToTxnTransaction()
                            .setTransactionalId(transactionalId)
                            .setProducerId(id)
                            .setProducerEpoch(epoch)
                            .setTopics(topics));
        } else {
            request.setV3AndBelowTransactionalId(transactionalId)
                    .setV3AndBelowProducerId(id)
                    .setV3AndBelowProducerEpoch(epoch)
                    .setV3AndBelowTopics(topics);
        }
        var response = call(request, AddPartitionsToTxnResponseData.class);
        var results = batched
                ? response.resultsByTransaction().find(transactionalId).topicResults()
                : response.resultsByTopicV3AndBelow();
        return Stream.of(partitions)
                .map(results.find(topic.name()).resultsByPartition()::find)
                .map(result -> Errors.forCode(result.partitionErrorCode()))
                .toList();
    }

    /** Adds the partition first, if the protocol wants that. */
    Errors write(int partition, String... values) {
        Errors error =
                dialect.raisesEpochs() ? Errors.NONE : addPartitions(partition).get(0);
        return error == Errors.NONE ? produce(partition, values) : error;
    }

    Errors produce(int partition, String... values) {
        int sequence = sequences.getOrDefault(partition, 0);
        var batch =
                MemoryRecords.withTransactionalRecords(Compression.NONE, id, epoch, sequence, topic.recordsOf(values));
        Errors error = topic.produce(transactionalId, partition, batch, dialect.versionOf(ApiKeys.PRODUCE));
        sequences.put(partition, sequence + (error == Errors.NONE ? values.length : 0));
        return error;
    }

    /** Adds the group first, if the protocol wants that. */
    Errors sendOffset(String group, int partition, long offset) {
        if (!dialect.raisesEpochs()) {
            var request = new AddOffsetsToTxnRequestData()
                    .setTransactionalId(transactionalId)
                    .setProducerId(id)
                    .setProducerEpoch(epoch)
                    .setGroupId(group);
            short error = call(request, AddOffsetsToTxnResponseData.class).errorCode();
            if (error != 0) {
                return Errors.forCode(error);
            }
        }
        return commitOffset(offsetCommit(group, partition, offset));
    }

    TxnOffsetCommitRequestData offsetCommit(String group, int partition, long offset) {
        var sent = new TxnOffsetCommitRequestPartition()
                .setPartitionIndex(partition)
                .setCommittedOffset(offset);
        return new TxnOffsetCommitRequestData()
                .setTransactionalId(transactionalId)
                .setProducerId(id)
                .setProducerEpoch(epoch)
                .setGroupId(group)
                .setTopics(List.of(new TxnOffsetCommitRequestTopic()
                        .setName(topic.name())
                        .setTopicId(topic.id())
                        .setPartitions(List.of(sent))));
    }

    Errors commitOffset(TxnOffsetCommitRequestData request) {
        var response = call(request, TxnOffsetCommitResponseData.class);
        return Errors.forCode(response.topics().get(0).partitions().get(0).errorCode());
    }

    Errors commit() {
        return end(true);
    }

    Errors abort() {
        return end(false);
    }

    /** Returns once the markers are written, which is after the reply. */
    Errors end(boolean commits) {
        var request = new EndTxnRequestData()
                .setTransactionalId(transactionalId)
                .setProducerId(id)
                .setProducerEpoch(epoch);
        var response = call(request.setCommitted(commits), EndTxnResponseData.class);
        if (response.errorCode() == 0 && dialect.raisesEpochs()) {
            become(response.producerId(), response.producerEpoch());
        }
        WireSession.poll(this::describe, state -> !state.transactionState().startsWith("Prepare"));
        return Errors.forCode(response.errorCode());
    }

    TransactionState describe() {
        var request = new DescribeTransactionsRequestData().setTransactionalIds(List.of(transactionalId));
        return call(request, DescribeTransactionsResponseData.class)
                .transactionStates()
                .get(0);
    }
}
