package dev.weir.broker.transaction;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.KeyedLists;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.ResponseGather;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.transaction.link.TransactionParticipants;
import dev.weir.broker.transaction.state.TransactionMetadata;
import dev.weir.log.PartitionId;
import java.util.function.Consumer;
import org.apache.kafka.common.message.DescribeTransactionsRequestData;
import org.apache.kafka.common.message.DescribeTransactionsResponseData;
import org.apache.kafka.common.message.DescribeTransactionsResponseData.TopicData;
import org.apache.kafka.common.message.DescribeTransactionsResponseData.TransactionState;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** DescribeTransactions 0. It lists the partitions of a transaction that is open, or whose markers are on their way. */
record DescribeTransactionsHandler(TransactionRouter coordinators, Catalog catalog)
        implements ApiHandler<DescribeTransactionsRequestData> {

    @Override
    public ApiSpec<DescribeTransactionsRequestData> spec() {
        return ApiSpec.of(ApiKeys.DESCRIBE_TRANSACTIONS, DescribeTransactionsRequestData.class, 0, 0);
    }

    @Override
    public void handle(DescribeTransactionsRequestData request, RequestExchange exchange) {
        ResponseGather.collect(
                request.transactionalIds(),
                this::describe,
                answers -> exchange.reply(new DescribeTransactionsResponseData().setTransactionStates(answers)));
    }

    private void describe(String id, Consumer<TransactionState> reply) {
        TransactionState answer = new TransactionState().setTransactionalId(id);
        Consumer<Errors> finish = error -> reply.accept(answer.setErrorCode(error.code()));
        coordinators.withCoordinator(id, finish, coordinator -> {
            TransactionMetadata state = coordinator.stateOf(id);
            if (state != null) {
                fillIn(state, answer);
            }
            finish.accept(state == null ? Errors.TRANSACTIONAL_ID_NOT_FOUND : Errors.NONE);
        });
    }

    private void fillIn(TransactionMetadata state, TransactionState answer) {
        answer.setTransactionState(StateNames.of(state))
                .setTransactionTimeoutMs(state.timeoutMillis())
                .setTransactionStartTimeMs(state.startMillis())
                .setProducerId(state.producer().id())
                .setProducerEpoch(state.producer().epoch());
        TransactionParticipants participants = state.ending() == null || state.isOpen()
                ? state.participants()
                : state.ending().participants();
        KeyedLists.makeRoom(answer.topics(), participants.partitions().size());
        for (PartitionId partition : participants.partitions()) {
            Topic topic = catalog.topic(partition.topic());
            if (topic != null) {
                if (answer.topics().find(topic.name()) == null) {
                    answer.topics().add(new TopicData().setTopic(topic.name()));
                }
                answer.topics().find(topic.name()).partitions().add(partition.index());
            }
        }
    }
}
