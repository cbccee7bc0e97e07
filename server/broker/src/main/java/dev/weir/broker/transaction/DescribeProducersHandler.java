package dev.weir.broker.transaction;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.route.LaneScatter;
import dev.weir.broker.route.PartitionRoute;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.log.partition.ActiveProducer;
import java.util.HashSet;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.DescribeProducersRequestData;
import org.apache.kafka.common.message.DescribeProducersRequestData.TopicRequest;
import org.apache.kafka.common.message.DescribeProducersResponseData;
import org.apache.kafka.common.message.DescribeProducersResponseData.PartitionResponse;
import org.apache.kafka.common.message.DescribeProducersResponseData.ProducerState;
import org.apache.kafka.common.message.DescribeProducersResponseData.TopicResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.RecordBatch;

/** DescribeProducers 0: the idempotent and transactional producers that a partition remembers. */
record DescribeProducersHandler(PartitionRouter router) implements ApiHandler<DescribeProducersRequestData> {

    @Override
    public ApiSpec<DescribeProducersRequestData> spec() {
        return ApiSpec.of(ApiKeys.DESCRIBE_PRODUCERS, DescribeProducersRequestData.class, 0, 0);
    }

    @Override
    public void handle(DescribeProducersRequestData request, RequestExchange exchange) {
        DescribeProducersResponseData response = new DescribeProducersResponseData();
        LaneScatter scatter = new LaneScatter();
        Set<TopicPartition> seen = new HashSet<>();
        for (TopicRequest topic : request.topics()) {
            TopicResponse answers = new TopicResponse().setName(topic.name());
            response.topics().add(answers);
            for (int index : topic.partitionIndexes()) {
                // Repeats would let a small request ask for a response of any size.
                if (seen.add(new TopicPartition(topic.name(), index))) {
                    PartitionResponse answer = new PartitionResponse().setPartitionIndex(index);
                    answers.partitions().add(answer);
                    plan(router.toRead(topic.name(), index), answer, scatter);
                }
            }
        }
        scatter.send(() -> exchange.reply(response));
    }

    private static void plan(PartitionRoute found, PartitionResponse answer, LaneScatter scatter) {
        if (!(found instanceof PartitionRoute.To route)) {
            answer.setErrorCode(((PartitionRoute.Refused) found).error().code());
            return;
        }
        scatter.add(route, done -> {
            Errors error = route.check(RecordBatch.NO_PARTITION_LEADER_EPOCH);
            answer.setErrorCode(error.code());
            if (error == Errors.NONE && route.derived() == null) {
                route.log()
                        .activeProducers()
                        .forEach(active -> answer.activeProducers().add(row(active)));
            }
            done.run();
        });
    }

    private static ProducerState row(ActiveProducer active) {
        return new ProducerState()
                .setProducerId(active.producer().id())
                .setProducerEpoch(active.producer().epoch())
                .setLastSequence(active.lastSequence())
                .setLastTimestamp(active.lastTimestamp())
                .setCoordinatorEpoch(active.coordinatorEpoch())
                .setCurrentTxnStartOffset(active.transactionFirstOffset());
    }
}
