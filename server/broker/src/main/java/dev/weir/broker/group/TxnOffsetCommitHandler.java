package dev.weir.broker.group;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.store.CommittedOffset;
import dev.weir.broker.transaction.link.EnrolmentRequest;
import dev.weir.broker.transaction.link.TransactionEnroller;
import dev.weir.broker.transaction.link.TransactionParticipants;
import dev.weir.log.PartitionId;
import dev.weir.log.transaction.ProducerIdentity;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestPartition;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestTopic;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData.TxnOffsetCommitResponsePartition;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData.TxnOffsetCommitResponseTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/**
 * TxnOffsetCommit 0-6. The offsets are stored at once, and count from when their transaction commits. From version 5
 * the request itself adds the group to the transaction, and version 6 names topics by id.
 */
record TxnOffsetCommitHandler(GroupRouter router, Catalog catalog, TransactionEnroller enroller)
        implements ApiHandler<TxnOffsetCommitRequestData> {
    private static final int FIRST_VERSION_WITH_ABORTABLE = 4;
    private static final int FIRST_VERSION_THAT_ADDS = 5;
    private static final int FIRST_VERSION_WITH_TOPIC_IDS = 6;

    @Override
    public ApiSpec<TxnOffsetCommitRequestData> spec() {
        return ApiSpec.of(ApiKeys.TXN_OFFSET_COMMIT, TxnOffsetCommitRequestData.class, 0, 6);
    }

    @Override
    public void handle(TxnOffsetCommitRequestData request, RequestExchange exchange) {
        short version = exchange.version();
        CommitDraft draft = new CommitDraft(
                catalog,
                version >= FIRST_VERSION_WITH_TOPIC_IDS,
                exchange.loop().nowMillis(),
                CommittedOffset.DEFAULT_RETENTION);
        TxnOffsetCommitResponseData response = new TxnOffsetCommitResponseData();
        request.topics().forEach(topic -> response.topics().add(add(topic, draft)));
        Consumer<Errors> reply = error -> {
            response.topics().stream()
                    .flatMap(topic -> topic.partitions().stream())
                    .filter(partition -> partition.errorCode() == Errors.NONE.code())
                    .forEach(partition -> partition.setErrorCode(error.code()));
            exchange.reply(response);
        };
        draft.submit(request.groupId(), reply, commits -> enrolThenCommit(request, version, commits, reply));
    }

    private static TxnOffsetCommitResponseTopic add(TxnOffsetCommitRequestTopic asked, CommitDraft draft) {
        Topic topic = draft.topic(asked.name(), asked.topicId());
        TxnOffsetCommitResponseTopic answer =
                new TxnOffsetCommitResponseTopic().setName(asked.name()).setTopicId(asked.topicId());
        for (TxnOffsetCommitRequestPartition sent : asked.partitions()) {
            int index = sent.partitionIndex();
            Errors error = draft.add(
                    topic, index, sent.committedOffset(), sent.committedLeaderEpoch(), sent.committedMetadata());
            answer.partitions()
                    .add(new TxnOffsetCommitResponsePartition()
                            .setPartitionIndex(index)
                            .setErrorCode(error.code()));
        }
        return answer;
    }

    private void enrolThenCommit(
            TxnOffsetCommitRequestData request,
            short version,
            Map<PartitionId, CommittedOffset> commits,
            Consumer<Errors> reply) {
        EnrolmentRequest enrolment = new EnrolmentRequest(
                request.transactionalId(),
                new ProducerIdentity(request.producerId(), request.producerEpoch()),
                TransactionParticipants.ofGroup(request.groupId()),
                version >= FIRST_VERSION_THAT_ADDS);
        router.submitCreating(request.groupId(), reply, group -> {
            // The watch keeps this group alive and hears only its markers, so the answer must come back to it.
            OffsetOperations.MarkerWatch watch = group.offsetOperations().watchMarkers(request.producerId());
            enroller.enrol(
                    enrolment,
                    enrolled -> group.loop().execute(() -> {
                        boolean stillOpen = group.offsetOperations().endWatch(watch, enrolled.number());
                        group.submit(reply, same -> {
                            Errors error = enrolled.isWorthRetrying()
                                    ? Errors.COORDINATOR_NOT_AVAILABLE
                                    : enrolled.errorForWriteTo(
                                            enrolment.participants(), version >= FIRST_VERSION_WITH_ABORTABLE);
                            if (error == Errors.NONE) {
                                error = stillOpen
                                        ? validate(group, request, version, commits.keySet())
                                        : Errors.INVALID_TXN_STATE;
                            }
                            return error == Errors.NONE
                                    ? group.offsetOperations()
                                            .commitInTransaction(
                                                    request.producerId(), enrolled.number(), commits, reply)
                                    : GroupResult.respond(reply, error);
                        });
                    }));
            return GroupResult.NONE;
        });
    }

    private static Errors validate(
            Group group, TxnOffsetCommitRequestData request, short version, Set<PartitionId> partitions) {
        int generation = request.generationIdOrMemberEpoch();
        if (generation >= 0 && !group.exists()) {
            return version >= FIRST_VERSION_WITH_TOPIC_IDS ? Errors.GROUP_ID_NOT_FOUND : Errors.ILLEGAL_GENERATION;
        }
        Errors error = group.members()
                .validateTxnOffsetCommit(request.memberId(), request.groupInstanceId(), generation, partitions);
        return error == Errors.STALE_MEMBER_EPOCH && version < FIRST_VERSION_WITH_TOPIC_IDS
                ? Errors.ILLEGAL_GENERATION
                : error;
    }
}
