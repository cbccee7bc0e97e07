package dev.weir.broker.group;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.ResponseGather;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.store.CommittedOffset;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestGroup;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopics;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponseGroup;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponsePartitions;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponseTopics;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/**
 * OffsetFetch 1-10. A null topic list asks for every offset, and a partition with no commit has offset -1. From
 * version 8 a request names many groups, and version 10 names topics by id. With {@code require_stable}, a partition for
 * which a transaction has sent an offset gets UNSTABLE_OFFSET_COMMIT until that transaction ends.
 */
record OffsetFetchHandler(GroupRouter router, Catalog catalog) implements ApiHandler<OffsetFetchRequestData> {
    private static final CommittedOffset NO_COMMIT = new CommittedOffset(-1, -1, "", 0, 0, 0);

    @Override
    public ApiSpec<OffsetFetchRequestData> spec() {
        return ApiSpec.of(ApiKeys.OFFSET_FETCH, OffsetFetchRequestData.class, 1, 10);
    }

    @Override
    public void handle(OffsetFetchRequestData request, RequestExchange exchange) {
        short version = exchange.version();
        boolean batched = version >= 8;
        OffsetFetchResponseData response = new OffsetFetchResponseData();
        ResponseGather gather = new ResponseGather(() -> exchange.reply(
                batched
                        ? response
                        : SingleGroupOffsetFetch.response(
                                request, response.groups().get(0), version)));
        Set<String> answered = new HashSet<>();
        for (OffsetFetchRequestGroup asked :
                batched ? request.groups() : List.of(SingleGroupOffsetFetch.group(request))) {
            // Repeats would let a small request ask for a response of any size.
            if (!answered.add(asked.groupId())) {
                continue;
            }
            OffsetFetchResponseGroup answer = new OffsetFetchResponseGroup().setGroupId(asked.groupId());
            response.groups().add(answer);
            gather.addPart();
            Consumer<Errors> finish = error -> {
                answer.setErrorCode(error.code());
                gather.partDone();
            };
            router.submit(asked.groupId(), finish, group -> {
                Errors error = group.members().validateOffsetFetch(asked.memberId(), asked.memberEpoch());
                if (error == Errors.NONE) {
                    answer.setTopics(offsetsOf(group, asked, request.requireStable(), version >= 10));
                }
                return GroupResult.respond(finish, error);
            });
        }
        gather.seal();
    }

    private List<OffsetFetchResponseTopics> offsetsOf(
            Group group, OffsetFetchRequestGroup asked, boolean requireStable, boolean byId) {
        Predicate<PartitionId> unstable =
                partition -> requireStable && group.pending().contains(partition);
        if (asked.topics() == null) {
            return everyOffset(group.offsets(), unstable);
        }
        Set<PartitionId> seen = new HashSet<>();
        return asked.topics().stream()
                .map(topic -> lookUp(group.offsets(), topic, byId, unstable, seen))
                .toList();
    }

    private List<OffsetFetchResponseTopics> everyOffset(GroupOffsets offsets, Predicate<PartitionId> unstable) {
        List<OffsetFetchResponseTopics> answers = new ArrayList<>();
        for (TopicId id : offsets.topics()) {
            Topic topic = catalog.topic(id);
            if (topic != null) {
                OffsetFetchResponseTopics answer =
                        new OffsetFetchResponseTopics().setName(topic.name()).setTopicId(id.toUuid());
                offsets.of(id)
                        .forEach((index, offset) ->
                                answer.partitions().add(rowOf(offsets, new PartitionId(id, index), unstable)));
                answers.add(answer);
            }
        }
        return answers;
    }

    private OffsetFetchResponseTopics lookUp(
            GroupOffsets offsets,
            OffsetFetchRequestTopics asked,
            boolean byId,
            Predicate<PartitionId> unstable,
            Set<PartitionId> seen) {
        Topic topic = byId ? catalog.topic(TopicId.of(asked.topicId())) : catalog.topic(asked.name());
        Errors ifUnknown = byId ? Errors.UNKNOWN_TOPIC_ID : Errors.NONE;
        return new OffsetFetchResponseTopics()
                .setName(asked.name())
                .setTopicId(asked.topicId())
                .setPartitions(asked.partitionIndexes().stream()
                        // Each answer may carry kilobytes of metadata.
                        .filter(index -> topic == null || seen.add(new PartitionId(topic.id(), index)))
                        .map(index -> topic == null
                                ? row(index, NO_COMMIT).setErrorCode(ifUnknown.code())
                                : rowOf(offsets, new PartitionId(topic.id(), index), unstable))
                        .toList());
    }

    private static OffsetFetchResponsePartitions rowOf(
            GroupOffsets offsets, PartitionId partition, Predicate<PartitionId> unstable) {
        int index = partition.index();
        return unstable.test(partition)
                ? row(index, NO_COMMIT).setErrorCode(Errors.UNSTABLE_OFFSET_COMMIT.code())
                : row(index, offsets.of(partition.topic()).getOrDefault(index, NO_COMMIT));
    }

    private static OffsetFetchResponsePartitions row(int index, CommittedOffset offset) {
        return new OffsetFetchResponsePartitions()
                .setPartitionIndex(index)
                .setCommittedOffset(offset.offset())
                .setCommittedLeaderEpoch(offset.leaderEpoch())
                .setMetadata(offset.metadata());
    }
}
