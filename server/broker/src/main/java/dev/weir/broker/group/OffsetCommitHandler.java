package dev.weir.broker.group;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.log.PartitionId;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestPartition;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestTopic;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetCommitResponseData.OffsetCommitResponsePartition;
import org.apache.kafka.common.message.OffsetCommitResponseData.OffsetCommitResponseTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/**
 * OffsetCommit 2-10. The valid partitions of a request are stored together or not at all. Requests are pipelined, so
 * that a run of asynchronous commits shares one sync. Version 10 names topics by id.
 */
record OffsetCommitHandler(GroupRouter router, Catalog catalog) implements ApiHandler<OffsetCommitRequestData> {

    @Override
    public ApiSpec<OffsetCommitRequestData> spec() {
        return ApiSpec.of(ApiKeys.OFFSET_COMMIT, OffsetCommitRequestData.class, 2, 10)
                .withPipelining();
    }

    @Override
    public void handle(OffsetCommitRequestData request, RequestExchange exchange) {
        short version = exchange.version();
        CommitDraft draft =
                new CommitDraft(catalog, version >= 10, exchange.loop().nowMillis(), request.retentionTimeMs());
        OffsetCommitResponseData response = new OffsetCommitResponseData();
        for (OffsetCommitRequestTopic asked : request.topics()) {
            Topic topic = draft.topic(asked.name(), asked.topicId());
            OffsetCommitResponseTopic answer =
                    new OffsetCommitResponseTopic().setName(asked.name()).setTopicId(asked.topicId());
            response.topics().add(answer);
            for (OffsetCommitRequestPartition sent : asked.partitions()) {
                int index = sent.partitionIndex();
                Errors error = draft.add(
                        topic, index, sent.committedOffset(), sent.committedLeaderEpoch(), sent.committedMetadata());
                answer.partitions()
                        .add(new OffsetCommitResponsePartition()
                                .setPartitionIndex(index)
                                .setErrorCode(error.code()));
            }
        }
        Consumer<Errors> reply = error -> exchange.reply(withErrorOnValidPartitions(response, error));
        draft.submit(
                request.groupId(),
                reply,
                commits -> router.submitCreating(request.groupId(), reply, group -> {
                    Errors error = validate(group, request, version, commits.keySet());
                    return error == Errors.NONE
                            ? group.offsetOperations().commit(commits, reply)
                            : GroupResult.respond(reply, error);
                }));
    }

    private static Errors validate(
            Group group, OffsetCommitRequestData request, short version, Set<PartitionId> partitions) {
        int generation = request.generationIdOrMemberEpoch();
        if (generation >= 0 && !group.exists()) {
            return version >= 9 ? Errors.GROUP_ID_NOT_FOUND : Errors.ILLEGAL_GENERATION;
        }
        return group.members()
                .validateOffsetCommit(request.memberId(), request.groupInstanceId(), generation, partitions);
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
