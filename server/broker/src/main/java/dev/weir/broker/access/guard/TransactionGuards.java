package dev.weir.broker.access.guard;

import static dev.weir.broker.access.guard.GuardedRequest.TOPIC_DENIED;
import static dev.weir.broker.access.guard.GuardedRequest.each;
import static dev.weir.broker.access.guard.GuardedRequest.only;
import static dev.weir.broker.access.guard.GuardedRequest.plus;
import static org.apache.kafka.common.acl.AclOperation.CLUSTER_ACTION;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.IDEMPOTENT_WRITE;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;
import static org.apache.kafka.common.resource.ResourceType.TRANSACTIONAL_ID;

import org.apache.kafka.common.message.AddOffsetsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData.AddPartitionsToTxnTopic;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData.AddPartitionsToTxnPartitionResult;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData.AddPartitionsToTxnTopicResult;
import org.apache.kafka.common.message.DescribeProducersRequestData;
import org.apache.kafka.common.message.DescribeProducersResponseData;
import org.apache.kafka.common.message.DescribeTransactionsRequestData;
import org.apache.kafka.common.message.DescribeTransactionsResponseData;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.ListTransactionsRequestData;
import org.apache.kafka.common.message.ListTransactionsResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;

/** The guards of the APIs about producers and transactions. */
final class TransactionGuards {
    /** From this version of AddPartitionsToTxn on, only brokers send it. */
    private static final int FIRST_VERSION_FOR_BROKERS = 4;

    private TransactionGuards() {}

    static void addTo(ApiGuards guards) {
        guards.add(InitProducerIdRequestData.class, TransactionGuards::init);
        guards.add(
                AddPartitionsToTxnRequestData.class,
                AddPartitionsToTxnResponseData.class,
                TransactionGuards::addPartitions);
        guards.add(AddOffsetsToTxnRequestData.class, (request, passage) -> {
            passage.require(WRITE, TRANSACTIONAL_ID, request.transactionalId());
            passage.require(READ, GROUP, request.groupId());
        });
        guards.add(
                EndTxnRequestData.class,
                (request, passage) -> passage.require(WRITE, TRANSACTIONAL_ID, request.transactionalId()));
        guards.add(
                DescribeProducersRequestData.class,
                DescribeProducersResponseData.class,
                TransactionGuards::describeProducers);
        guards.add(
                DescribeTransactionsRequestData.class,
                DescribeTransactionsResponseData.class,
                TransactionGuards::describe);
        guards.add(
                ListTransactionsRequestData.class,
                ListTransactionsResponseData.class,
                (request, passage) -> passage.amend(response -> response.setTransactionStates(only(
                        response.transactionStates(),
                        state -> passage.rights.allows(DESCRIBE, TRANSACTIONAL_ID, state.transactionalId())))));
    }

    private static void init(InitProducerIdRequestData request, GuardedRequest<ApiMessage> passage)
            throws DeniedResponses {
        if (request.transactionalId() != null) {
            passage.require(WRITE, TRANSACTIONAL_ID, request.transactionalId());
        } else if (!passage.rights.allowsOnSome(WRITE, TOPIC)) {
            passage.requireOnCluster(IDEMPOTENT_WRITE);
        }
    }

    /** The partitions are added together or not at all. */
    private static void addPartitions(
            AddPartitionsToTxnRequestData request, GuardedRequest<AddPartitionsToTxnResponseData> passage)
            throws DeniedResponses {
        if (passage.version() >= FIRST_VERSION_FOR_BROKERS) {
            passage.requireOnCluster(CLUSTER_ACTION);
            return;
        }
        passage.require(WRITE, TRANSACTIONAL_ID, request.v3AndBelowTransactionalId());
        if (request.v3AndBelowTopics().stream().allMatch(topic -> passage.mayOnTopic(WRITE, topic.name()))) {
            return;
        }
        var response = new AddPartitionsToTxnResponseData();
        for (AddPartitionsToTxnTopic topic : request.v3AndBelowTopics()) {
            short error =
                    passage.mayOnTopic(WRITE, topic.name()) ? Errors.OPERATION_NOT_ATTEMPTED.code() : TOPIC_DENIED;
            var result = new AddPartitionsToTxnTopicResult().setName(topic.name());
            topic.partitions().stream()
                    .distinct()
                    .forEach(index -> result.resultsByPartition()
                            .add(new AddPartitionsToTxnPartitionResult()
                                    .setPartitionIndex(index)
                                    .setPartitionErrorCode(error)));
            response.resultsByTopicV3AndBelow().add(result);
        }
        passage.answer(response);
    }

    private static void describeProducers(
            DescribeProducersRequestData request, GuardedRequest<DescribeProducersResponseData> passage) {
        passage.withhold(
                request.topics(),
                topic -> passage.mayOnTopic(READ, topic.name()),
                (response, topic) -> response.setTopics(plus(
                        response.topics(),
                        new DescribeProducersResponseData.TopicResponse()
                                .setName(topic.name())
                                .setPartitions(each(
                                        topic.partitionIndexes(),
                                        index -> new DescribeProducersResponseData.PartitionResponse()
                                                .setPartitionIndex(index)
                                                .setErrorCode(TOPIC_DENIED))))));
    }

    private static void describe(
            DescribeTransactionsRequestData request, GuardedRequest<DescribeTransactionsResponseData> passage) {
        passage.amend(response -> response.transactionStates()
                .forEach(state -> state.topics().removeIf(topic -> !passage.rights.seesTopic(topic.topic()))));
        passage.withhold(
                request.transactionalIds(),
                id -> passage.may(DESCRIBE, TRANSACTIONAL_ID, id),
                (response, id) -> response.setTransactionStates(plus(
                        response.transactionStates(),
                        new DescribeTransactionsResponseData.TransactionState()
                                .setTransactionalId(id)
                                .setErrorCode(Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED.code()))));
    }
}
