package dev.weir.broker.access.guard;

import static dev.weir.broker.access.guard.GuardedRequest.TOPIC_DENIED;
import static dev.weir.broker.access.guard.GuardedRequest.appended;
import static dev.weir.broker.access.guard.GuardedRequest.filtered;
import static dev.weir.broker.access.guard.GuardedRequest.mapped;
import static org.apache.kafka.common.acl.AclOperation.ALTER;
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
import org.apache.kafka.common.message.WriteTxnMarkersRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;

/** The guards of the APIs about producers and transactions. */
final class TransactionGuards {
    /** From this version of AddPartitionsToTxn on, only brokers send it. */
    private static final int FIRST_VERSION_FOR_BROKERS = 4;

    private TransactionGuards() {}

    static void addTo(ApiGuards guards) {
        guards.add(InitProducerIdRequestData.class, TransactionGuards::initProducerId);
        guards.add(
                AddPartitionsToTxnRequestData.class,
                AddPartitionsToTxnResponseData.class,
                TransactionGuards::addPartitions);
        guards.add(AddOffsetsToTxnRequestData.class, (request, guarded) -> {
            guarded.require(WRITE, TRANSACTIONAL_ID, request.transactionalId());
            guarded.require(READ, GROUP, request.groupId());
        });
        guards.add(
                EndTxnRequestData.class,
                (request, guarded) -> guarded.require(WRITE, TRANSACTIONAL_ID, request.transactionalId()));
        guards.add(WriteTxnMarkersRequestData.class, (request, guarded) -> guarded.requireOnCluster(ALTER));
        guards.add(
                DescribeProducersRequestData.class,
                DescribeProducersResponseData.class,
                TransactionGuards::describeProducers);
        guards.add(
                DescribeTransactionsRequestData.class,
                DescribeTransactionsResponseData.class,
                TransactionGuards::describeTransactions);
        guards.add(
                ListTransactionsRequestData.class,
                ListTransactionsResponseData.class,
                (request, guarded) -> guarded.amendResponse(response -> response.setTransactionStates(filtered(
                        response.transactionStates(),
                        state -> guarded.rights.allows(DESCRIBE, TRANSACTIONAL_ID, state.transactionalId())))));
    }

    private static void initProducerId(InitProducerIdRequestData request, GuardedRequest<ApiMessage> guarded)
            throws DeniedResponses {
        if (request.transactionalId() != null) {
            guarded.require(WRITE, TRANSACTIONAL_ID, request.transactionalId());
        } else if (!guarded.rights.allowsOnSome(WRITE, TOPIC)) {
            guarded.requireOnCluster(IDEMPOTENT_WRITE);
        }
    }

    /** The partitions are added together or not at all. */
    private static void addPartitions(
            AddPartitionsToTxnRequestData request, GuardedRequest<AddPartitionsToTxnResponseData> guarded)
            throws DeniedResponses {
        if (guarded.version() >= FIRST_VERSION_FOR_BROKERS) {
            guarded.requireOnCluster(CLUSTER_ACTION);
            return;
        }
        guarded.require(WRITE, TRANSACTIONAL_ID, request.v3AndBelowTransactionalId());
        if (request.v3AndBelowTopics().stream().allMatch(topic -> guarded.authorizeTopic(WRITE, topic.name()))) {
            return;
        }
        var response = new AddPartitionsToTxnResponseData();
        for (AddPartitionsToTxnTopic topic : request.v3AndBelowTopics()) {
            short error =
                    guarded.authorizeTopic(WRITE, topic.name()) ? Errors.OPERATION_NOT_ATTEMPTED.code() : TOPIC_DENIED;
            var result = new AddPartitionsToTxnTopicResult().setName(topic.name());
            topic.partitions().stream()
                    .distinct()
                    .forEach(index -> result.resultsByPartition()
                            .add(new AddPartitionsToTxnPartitionResult()
                                    .setPartitionIndex(index)
                                    .setPartitionErrorCode(error)));
            response.resultsByTopicV3AndBelow().add(result);
        }
        guarded.respond(response);
    }

    private static void describeProducers(
            DescribeProducersRequestData request, GuardedRequest<DescribeProducersResponseData> guarded) {
        guarded.removeUnauthorized(
                request.topics(),
                topic -> guarded.authorizeTopic(READ, topic.name()),
                (response, topic) -> response.setTopics(appended(
                        response.topics(),
                        new DescribeProducersResponseData.TopicResponse()
                                .setName(topic.name())
                                .setPartitions(mapped(
                                        topic.partitionIndexes(),
                                        index -> new DescribeProducersResponseData.PartitionResponse()
                                                .setPartitionIndex(index)
                                                .setErrorCode(TOPIC_DENIED))))));
    }

    private static void describeTransactions(
            DescribeTransactionsRequestData request, GuardedRequest<DescribeTransactionsResponseData> guarded) {
        guarded.amendResponse(response -> response.transactionStates()
                .forEach(state -> state.topics().removeIf(topic -> !guarded.rights.seesTopic(topic.topic()))));
        guarded.removeUnauthorized(
                request.transactionalIds(),
                id -> guarded.authorize(DESCRIBE, TRANSACTIONAL_ID, id),
                (response, id) -> response.setTransactionStates(appended(
                        response.transactionStates(),
                        new DescribeTransactionsResponseData.TransactionState()
                                .setTransactionalId(id)
                                .setErrorCode(Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED.code()))));
    }
}
