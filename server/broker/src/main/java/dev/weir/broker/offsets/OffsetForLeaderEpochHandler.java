package dev.weir.broker.offsets;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.KeyedLists;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.route.LaneScatter;
import dev.weir.broker.route.PartitionRoute;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.log.partition.EpochEnd;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderPartition;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderTopic;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData.EpochEndOffset;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData.OffsetForLeaderTopicResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** OffsetForLeaderEpoch 2-4, with which a client checks its position after the leader epoch has risen. */
public final class OffsetForLeaderEpochHandler implements ApiHandler<OffsetForLeaderEpochRequestData> {
    private static final ApiSpec<OffsetForLeaderEpochRequestData> SPEC =
            ApiSpec.of(ApiKeys.OFFSET_FOR_LEADER_EPOCH, OffsetForLeaderEpochRequestData.class, 2, 4);

    private final PartitionRouter router;

    public OffsetForLeaderEpochHandler(PartitionRouter router) {
        this.router = router;
    }

    @Override
    public ApiSpec<OffsetForLeaderEpochRequestData> spec() {
        return SPEC;
    }

    @Override
    public void handle(OffsetForLeaderEpochRequestData request, RequestExchange exchange) {
        OffsetForLeaderEpochResponseData response = new OffsetForLeaderEpochResponseData();
        KeyedLists.makeRoom(response.topics(), request.topics().size());
        LaneScatter scatter = new LaneScatter();
        for (OffsetForLeaderTopic topic : request.topics()) {
            OffsetForLeaderTopicResult results = new OffsetForLeaderTopicResult().setTopic(topic.topic());
            response.topics().add(results);
            for (OffsetForLeaderPartition asked : topic.partitions()) {
                EpochEndOffset result = new EpochEndOffset().setPartition(asked.partition());
                results.partitions().add(result);
                PartitionRoute found = router.toRead(topic.topic(), asked.partition());
                if (found instanceof PartitionRoute.To route) {
                    scatter.add(route, done -> {
                        findEndOffset(route, asked, result);
                        done.run();
                    });
                } else {
                    result.setErrorCode(((PartitionRoute.Refused) found).error().code());
                }
            }
        }
        scatter.send(() -> exchange.reply(response));
    }

    private static void findEndOffset(PartitionRoute.To route, OffsetForLeaderPartition asked, EpochEndOffset result) {
        Errors error = route.check(asked.currentLeaderEpoch());
        EpochEnd end = error == Errors.NONE
                ? requireNonNull(route.readable()).endOfEpoch(asked.leaderEpoch(), route.leaderEpoch())
                : EpochEnd.UNKNOWN;
        result.setErrorCode(error.code()).setLeaderEpoch(end.epoch()).setEndOffset(end.endOffset());
    }
}
