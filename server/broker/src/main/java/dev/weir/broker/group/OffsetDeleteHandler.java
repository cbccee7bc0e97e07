package dev.weir.broker.group;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.KeyedLists;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.log.PartitionId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.message.OffsetDeleteRequestData;
import org.apache.kafka.common.message.OffsetDeleteResponseData;
import org.apache.kafka.common.message.OffsetDeleteResponseData.OffsetDeleteResponsePartition;
import org.apache.kafka.common.message.OffsetDeleteResponseData.OffsetDeleteResponseTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** OffsetDelete 0. Removes a group's offsets for topics that none of its members subscribes to. It works on a full disk. */
record OffsetDeleteHandler(GroupRouter router, Catalog catalog) implements ApiHandler<OffsetDeleteRequestData> {
    @Override
    public ApiSpec<OffsetDeleteRequestData> spec() {
        return ApiSpec.of(ApiKeys.OFFSET_DELETE, OffsetDeleteRequestData.class, 0, 0);
    }

    @Override
    public void handle(OffsetDeleteRequestData request, RequestExchange exchange) {
        var response = new OffsetDeleteResponseData();
        KeyedLists.makeRoom(response.topics(), request.topics().size());
        Consumer<Errors> reply = error -> exchange.reply(
                error == Errors.NONE ? response : new OffsetDeleteResponseData().setErrorCode(error.code()));
        router.submitNamed(
                request.groupId(),
                reply,
                group -> group.whenMembershipIsStored(() -> {
                    if (!group.exists() || !group.members().commitsOffsets()) {
                        return GroupResult.respond(reply, Errors.GROUP_ID_NOT_FOUND);
                    } else if (!group.members().isEmpty()
                            && !group.members().protocolType().equals("consumer")
                            && !group.members().groupType().equals("streams")) {
                        return GroupResult.respond(reply, Errors.NON_EMPTY_GROUP);
                    }
                    return group.offsetOperations().remove(removable(request, group.members(), response), reply);
                }));
    }

    private List<PartitionId> removable(
            OffsetDeleteRequestData request, GroupMembers members, OffsetDeleteResponseData response) {
        Optional<Set<String>> subscribed = members.isEmpty() ? Optional.of(Set.of()) : members.subscribedTopics();
        List<PartitionId> doomed = new ArrayList<>();
        for (var asked : request.topics()) {
            Topic topic = catalog.topic(asked.name());
            var answer = new OffsetDeleteResponseTopic().setName(asked.name());
            response.topics().add(answer);
            for (var partition : asked.partitions()) {
                int index = partition.partitionIndex();
                Errors error = Errors.NONE;
                if (topic == null || !topic.hasPartition(index)) {
                    error = Errors.UNKNOWN_TOPIC_OR_PARTITION;
                } else if (subscribed.map(names -> names.contains(asked.name())).orElse(true)) {
                    error = Errors.GROUP_SUBSCRIBED_TO_TOPIC;
                } else {
                    doomed.add(new PartitionId(topic.id(), index));
                }
                answer.partitions()
                        .add(new OffsetDeleteResponsePartition()
                                .setPartitionIndex(index)
                                .setErrorCode(error.code()));
            }
        }
        return doomed;
    }
}
