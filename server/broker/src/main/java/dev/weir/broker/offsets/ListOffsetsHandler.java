package dev.weir.broker.offsets;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.IsolationLevels;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.route.LaneScatter;
import dev.weir.broker.route.PartitionRoute;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.broker.route.ReadExecutors;
import java.util.HashSet;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsTopic;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsPartitionResponse;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsTopicResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** ListOffsets 1-11. No answer names a deleted record, or for {@code read_committed} one that is not stable. */
public final class ListOffsetsHandler implements ApiHandler<ListOffsetsRequestData> {
    private static final ApiSpec<ListOffsetsRequestData> SPEC =
            ApiSpec.of(ApiKeys.LIST_OFFSETS, ListOffsetsRequestData.class, 1, 11);

    private final PartitionRouter router;
    private final ReadExecutors readers;

    public ListOffsetsHandler(PartitionRouter router, ReadExecutors readers) {
        this.router = router;
        this.readers = readers;
    }

    @Override
    public ApiSpec<ListOffsetsRequestData> spec() {
        return SPEC;
    }

    @Override
    public void handle(ListOffsetsRequestData request, RequestExchange exchange) {
        ListOffsetsResponseData response = new ListOffsetsResponseData();
        Set<TopicPartition> repeated = repeatedIn(request);
        LaneScatter scatter = new LaneScatter();
        for (ListOffsetsTopic topic : request.topics()) {
            ListOffsetsTopicResponse answers = new ListOffsetsTopicResponse().setName(topic.name());
            response.topics().add(answers);
            for (ListOffsetsPartition asked : topic.partitions()) {
                ListOffsetsPartitionResponse answer =
                        new ListOffsetsPartitionResponse().setPartitionIndex(asked.partitionIndex());
                answers.partitions().add(answer);
                PartitionRoute found = repeated.contains(new TopicPartition(topic.name(), asked.partitionIndex()))
                        ? new PartitionRoute.Refused(Errors.INVALID_REQUEST)
                        : router.toRead(topic.name(), asked.partitionIndex());
                if (found instanceof PartitionRoute.To route) {
                    scatter.add(
                            route,
                            new OffsetQuery(
                                    route,
                                    asked,
                                    IsolationLevels.of(request.isolationLevel()),
                                    exchange.version(),
                                    answer,
                                    readers));
                } else {
                    answer.setErrorCode(((PartitionRoute.Refused) found).error().code());
                }
            }
        }
        scatter.send(() -> exchange.reply(response));
    }

    private static Set<TopicPartition> repeatedIn(ListOffsetsRequestData request) {
        Set<TopicPartition> seen = new HashSet<>();
        Set<TopicPartition> repeated = new HashSet<>();
        for (ListOffsetsTopic topic : request.topics()) {
            for (ListOffsetsPartition partition : topic.partitions()) {
                TopicPartition named = new TopicPartition(topic.name(), partition.partitionIndex());
                if (!seen.add(named)) {
                    repeated.add(named);
                }
            }
        }
        return repeated;
    }
}
