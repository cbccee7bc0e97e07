package dev.weir.broker.transaction;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.KeyedLists;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.ResponseGather;
import dev.weir.broker.catalog.InternalTopics;
import dev.weir.broker.route.PartitionRoute;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.broker.transaction.link.EnrolmentRequest;
import dev.weir.broker.transaction.link.EnrolmentResult;
import dev.weir.broker.transaction.link.TransactionEnroller;
import dev.weir.broker.transaction.link.TransactionParticipants;
import dev.weir.log.PartitionId;
import dev.weir.log.transaction.ProducerIdentity;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData.AddPartitionsToTxnTopic;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData.AddPartitionsToTxnTransaction;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData.AddPartitionsToTxnPartitionResult;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData.AddPartitionsToTxnResult;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData.AddPartitionsToTxnTopicResult;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData.AddPartitionsToTxnTopicResultCollection;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * AddPartitionsToTxn 0-5, with which a client of the original protocol adds partitions to its transaction: all of
 * them, or none. From version 4 a request carries many transactions, and may ask only whether they have been added.
 */
record AddPartitionsToTxnHandler(TransactionEnroller enroller, PartitionRouter router)
        implements ApiHandler<AddPartitionsToTxnRequestData> {
    private static final FencingErrors FENCING = new FencingErrors(2);
    private static final int FIRST_BATCHED_VERSION = 4;

    @Override
    public ApiSpec<AddPartitionsToTxnRequestData> spec() {
        return ApiSpec.of(ApiKeys.ADD_PARTITIONS_TO_TXN, AddPartitionsToTxnRequestData.class, 0, 5);
    }

    @Override
    public void handle(AddPartitionsToTxnRequestData request, RequestExchange exchange) {
        short version = exchange.version();
        AddPartitionsToTxnResponseData response = new AddPartitionsToTxnResponseData();
        ResponseGather gather = new ResponseGather(() -> exchange.reply(response));
        if (version < FIRST_BATCHED_VERSION) {
            AddPartitionsToTxnTransaction only = new AddPartitionsToTxnTransaction()
                    .setTransactionalId(request.v3AndBelowTransactionalId())
                    .setProducerId(request.v3AndBelowProducerId())
                    .setProducerEpoch(request.v3AndBelowProducerEpoch())
                    .setTopics(request.v3AndBelowTopics());
            add(only, response.resultsByTopicV3AndBelow(), version, gather);
        }
        for (AddPartitionsToTxnTransaction transaction : request.transactions()) {
            AddPartitionsToTxnResult result =
                    new AddPartitionsToTxnResult().setTransactionalId(transaction.transactionalId());
            response.resultsByTransaction().add(result);
            add(transaction, result.topicResults(), version, gather);
        }
        gather.seal();
    }

    private void add(
            AddPartitionsToTxnTransaction asked,
            AddPartitionsToTxnTopicResultCollection results,
            short version,
            ResponseGather gather) {
        List<Addition> additions = new ArrayList<>();
        KeyedLists.makeRoom(results, asked.topics().size());
        boolean allFound = true;
        for (AddPartitionsToTxnTopic topic : asked.topics()) {
            AddPartitionsToTxnTopicResult topicResult = new AddPartitionsToTxnTopicResult().setName(topic.name());
            results.add(topicResult);
            for (int index : topic.partitions()) {
                AddPartitionsToTxnPartitionResult result =
                        new AddPartitionsToTxnPartitionResult().setPartitionIndex(index);
                topicResult.resultsByPartition().add(result);
                PartitionRoute found = InternalTopics.contains(topic.name())
                        ? new PartitionRoute.Refused(Errors.TOPIC_AUTHORIZATION_FAILED)
                        : router.byName(topic.name(), index);
                PartitionId partition = enrollablePartition(found);
                if (partition != null) {
                    additions.add(new Addition(partition, result));
                    result.setPartitionErrorCode(Errors.OPERATION_NOT_ATTEMPTED.code());
                } else {
                    allFound = false;
                    Errors error = found instanceof PartitionRoute.Refused refused
                            ? refused.error()
                            : Errors.KAFKA_STORAGE_ERROR;
                    result.setPartitionErrorCode(error.code());
                }
            }
        }
        if (allFound) {
            gather.addPart();
            enroller.enrol(enrolmentOf(asked, additions), enrolled -> {
                additions.forEach(addition -> addition.setResult(enrolled, version));
                gather.partDone();
            });
        }
    }

    /** A partition that is offline for good could not take its marker, and so would hold the producer up. */
    private static @Nullable PartitionId enrollablePartition(PartitionRoute found) {
        if (found instanceof PartitionRoute.To route) {
            return route.lane().hasFailed() ? null : route.partition();
        }
        return ((PartitionRoute.Refused) found).elsewhere();
    }

    private static EnrolmentRequest enrolmentOf(AddPartitionsToTxnTransaction asked, List<Addition> additions) {
        return new EnrolmentRequest(
                asked.transactionalId(),
                new ProducerIdentity(asked.producerId(), asked.producerEpoch()),
                TransactionParticipants.ofPartitions(
                        additions.stream().map(Addition::partition).toList()),
                !asked.verifyOnly());
    }

    private record Addition(PartitionId partition, AddPartitionsToTxnPartitionResult result) {
        void setResult(EnrolmentResult enrolled, short version) {
            boolean missing = enrolled.error() == Errors.NONE
                    && !enrolled.participants().partitions().contains(partition);
            result.setPartitionErrorCode(
                    FENCING.codeOf(missing ? Errors.TRANSACTION_ABORTABLE : enrolled.error(), version));
        }
    }
}
