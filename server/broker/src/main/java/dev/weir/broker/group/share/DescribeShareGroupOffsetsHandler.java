package dev.weir.broker.group.share;

import static java.util.Objects.requireNonNullElse;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.ResponseGather;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.GroupRouter;
import dev.weir.broker.share.link.ShareOrder;
import dev.weir.broker.share.link.ShareStates;
import dev.weir.broker.share.link.ShareSummary;
import dev.weir.log.PartitionId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsRequestData.DescribeShareGroupOffsetsRequestGroup;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsRequestData.DescribeShareGroupOffsetsRequestTopic;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsResponseData;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsResponseData.DescribeShareGroupOffsetsResponseGroup;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsResponseData.DescribeShareGroupOffsetsResponsePartition;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsResponseData.DescribeShareGroupOffsetsResponseTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** DescribeShareGroupOffsets 0-1. As in Kafka, a group or a topic that does not exist has no offsets, and is no error. */
record DescribeShareGroupOffsetsHandler(GroupRouter router, ShareStates states)
        implements ApiHandler<DescribeShareGroupOffsetsRequestData> {
    /** The topic is null if it does not exist. */
    private record Asked(String name, @Nullable Topic topic, List<Integer> partitions) {
        Stream<PartitionId> existing() {
            return topic == null
                    ? Stream.empty()
                    : partitions.stream().filter(topic::hasPartition).map(index -> new PartitionId(topic.id(), index));
        }
    }

    @Override
    public ApiSpec<DescribeShareGroupOffsetsRequestData> spec() {
        return ApiSpec.of(ApiKeys.DESCRIBE_SHARE_GROUP_OFFSETS, DescribeShareGroupOffsetsRequestData.class, 0, 1);
    }

    @Override
    public void handle(DescribeShareGroupOffsetsRequestData request, RequestExchange exchange) {
        // Repeats would let a small request ask for a response of any size, and a tagged field makes them unequal.
        Set<String> seen = new HashSet<>();
        ResponseGather.collect(
                request.groups().stream()
                        .filter(group -> seen.add(group.groupId()))
                        .toList(),
                this::describe,
                answers -> exchange.reply(new DescribeShareGroupOffsetsResponseData().setGroups(answers)));
    }

    private void describe(
            DescribeShareGroupOffsetsRequestGroup request, Consumer<DescribeShareGroupOffsetsResponseGroup> reply) {
        var response = new DescribeShareGroupOffsetsResponseGroup().setGroupId(request.groupId());
        router.submitNamed(
                request.groupId(),
                error -> reply.accept(response.setErrorCode(error.code()).setErrorMessage(error.message())),
                group -> {
                    List<Asked> asked =
                            request.topics() == null ? allOf(group) : named(request.topics(), group.catalog());
                    Stream<PartitionId> partitions = asked.stream()
                            .flatMap(Asked::existing)
                            .filter(partition -> group.members().sharedTopics().contains(partition.topic()));
                    states.send(
                            new ShareOrder(
                                    ShareOrder.Kind.DESCRIBE,
                                    request.groupId(),
                                    0,
                                    ShareOrder.withoutValues(partitions)),
                            answers -> reply.accept(response.setTopics(asked.stream()
                                    .map(topic -> answerFor(topic, answers))
                                    .toList())));
                    return GroupResult.NONE;
                });
    }

    private static List<Asked> allOf(Group group) {
        return group.members().sharedTopics().stream()
                .map(group.catalog()::topic)
                .filter(Objects::nonNull)
                .map(topic -> new Asked(
                        topic.name(),
                        topic,
                        IntStream.range(0, topic.lanes().size()).boxed().toList()))
                .toList();
    }

    private static List<Asked> named(List<DescribeShareGroupOffsetsRequestTopic> topics, Catalog catalog) {
        return topics.stream()
                .map(topic -> new Asked(topic.topicName(), catalog.topic(topic.topicName()), topic.partitions()))
                .toList();
    }

    private static DescribeShareGroupOffsetsResponseTopic answerFor(
            Asked asked, Map<PartitionId, ShareSummary> answers) {
        Topic topic = asked.topic();
        var response = new DescribeShareGroupOffsetsResponseTopic()
                .setTopicName(asked.name())
                .setTopicId(topic == null ? Uuid.ZERO_UUID : topic.id().toUuid());
        for (int index : asked.partitions()) {
            ShareSummary summary = requireNonNullElse(
                    topic == null ? null : answers.get(new PartitionId(topic.id(), index)),
                    ShareSummary.withoutState(Errors.NONE));
            Errors error = ShareOrders.errorOf(summary);
            response.partitions()
                    .add(new DescribeShareGroupOffsetsResponsePartition()
                            .setPartitionIndex(index)
                            .setStartOffset(summary.startOffset())
                            .setLeaderEpoch(summary.leaderEpoch())
                            .setLag(summary.unfinished())
                            .setErrorCode(error.code())
                            .setErrorMessage(
                                    error == Errors.NONE
                                            ? null
                                            : summary.error().message()));
        }
        return response;
    }
}
