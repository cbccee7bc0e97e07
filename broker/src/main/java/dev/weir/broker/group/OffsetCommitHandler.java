package dev.weir.broker.group;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.Exchange;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.store.CommittedOffset;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestPartition;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestTopic;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetCommitResponseData.OffsetCommitResponsePartition;
import org.apache.kafka.common.message.OffsetCommitResponseData.OffsetCommitResponseTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * OffsetCommit 2-10. The valid partitions of a request are stored together or not at all. Requests are pipelined, so
 * that a run of asynchronous commits shares one sync. Version 10 names topics by id.
 */
final class OffsetCommitHandler implements ApiHandler<OffsetCommitRequestData> {
    private static final int MAX_METADATA_BYTES = 4096;
    private static final int MAX_COMMIT_BYTES = 4 * 1024 * 1024;
    private static final long RECORD_OVERHEAD_BYTES = 64;

    private final GroupRouter router;
    private final Catalog catalog;

    OffsetCommitHandler(GroupRouter router, Catalog catalog) {
        this.router = router;
        this.catalog = catalog;
    }

    @Override
    public ApiSpec<OffsetCommitRequestData> spec() {
        return ApiSpec.of(ApiKeys.OFFSET_COMMIT, OffsetCommitRequestData.class, 2, 10)
                .withPipelining();
    }

    @Override
    public void handle(OffsetCommitRequestData request, Exchange exchange) {
        short version = exchange.version();
        long nowMillis = exchange.loop().nowMillis();
        OffsetCommitResponseData response = new OffsetCommitResponseData();
        Map<PartitionId, CommittedOffset> commits = new LinkedHashMap<>();
        for (OffsetCommitRequestTopic asked : request.topics()) {
            Topic topic = version >= 10 ? catalog.topic(TopicId.of(asked.topicId())) : catalog.topic(asked.name());
            OffsetCommitResponseTopic answer =
                    new OffsetCommitResponseTopic().setName(asked.name()).setTopicId(asked.topicId());
            response.topics().add(answer);
            for (OffsetCommitRequestPartition partition : asked.partitions()) {
                int index = partition.partitionIndex();
                CommittedOffset offset = offsetOf(partition, nowMillis, request.retentionTimeMs());
                Errors error = check(topic, index, offset, version);
                if (topic != null && error == Errors.NONE) {
                    commits.put(new PartitionId(topic.id(), index), offset);
                }
                answer.partitions()
                        .add(new OffsetCommitResponsePartition()
                                .setPartitionIndex(index)
                                .setErrorCode(error.code()));
            }
        }
        Consumer<Errors> reply = error -> exchange.reply(withErrorOnValidPartitions(response, error));
        if (commits.isEmpty()) {
            exchange.reply(response);
            return;
        }
        if (storedBytes(request.groupId(), commits.values()) > MAX_COMMIT_BYTES) {
            reply.accept(Errors.INVALID_COMMIT_OFFSET_SIZE);
            return;
        }
        router.withGroup(request.groupId(), reply, group -> {
            Errors error = admit(group, request, version);
            if (error == Errors.NONE) {
                group.commit(commits, reply);
            } else {
                reply.accept(error);
            }
        });
    }

    /** Each record repeats the group's id, so a small request can be large to store. */
    private static long storedBytes(String groupId, Collection<CommittedOffset> offsets) {
        long each = RECORD_OVERHEAD_BYTES + groupId.getBytes(UTF_8).length;
        return offsets.stream()
                .mapToLong(offset -> each + offset.metadata().length())
                .sum();
    }

    private static CommittedOffset offsetOf(OffsetCommitRequestPartition partition, long nowMillis, long retention) {
        String metadata = Objects.requireNonNullElse(partition.committedMetadata(), "");
        return new CommittedOffset(
                partition.committedOffset(), partition.committedLeaderEpoch(), metadata, nowMillis, retention);
    }

    private static Errors check(@Nullable Topic topic, int index, CommittedOffset offset, short version) {
        if (topic == null && version >= 10) {
            return Errors.UNKNOWN_TOPIC_ID;
        }
        if (topic == null || !topic.hasPartition(index)) {
            return Errors.UNKNOWN_TOPIC_OR_PARTITION;
        }
        boolean tooLarge = offset.metadata().getBytes(UTF_8).length > MAX_METADATA_BYTES;
        return tooLarge ? Errors.OFFSET_METADATA_TOO_LARGE : Errors.NONE;
    }

    private static Errors admit(Group group, OffsetCommitRequestData request, short version) {
        int generation = request.generationIdOrMemberEpoch();
        if (generation >= 0 && !group.exists()) {
            return version >= 9 ? Errors.GROUP_ID_NOT_FOUND : Errors.ILLEGAL_GENERATION;
        }
        return group.members().admitCommit(request.memberId(), request.groupInstanceId(), generation);
    }

    private static OffsetCommitResponseData withErrorOnValidPartitions(
            OffsetCommitResponseData response, Errors error) {
        for (OffsetCommitResponseTopic topic : response.topics()) {
            for (OffsetCommitResponsePartition partition : topic.partitions()) {
                if (partition.errorCode() == Errors.NONE.code()) {
                    partition.setErrorCode(error.code());
                }
            }
        }
        return response;
    }
}
