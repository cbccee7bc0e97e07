package dev.weir.broker.share;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.fetch.FetchContext;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.common.message.ShareFetchResponseData.LeaderIdAndEpoch;
import org.apache.kafka.common.message.ShareFetchResponseData.PartitionData;
import org.apache.kafka.common.message.ShareFetchResponseData.ShareFetchableTopicResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** ShareFetch 1-2. It acknowledges records, and then waits for others to acquire. */
record ShareFetchHandler(Supplier<ShareContext> contexts) implements ApiHandler<ShareFetchRequestData> {
    private static final ApiSpec<ShareFetchRequestData> SPEC =
            ApiSpec.of(ApiKeys.SHARE_FETCH, ShareFetchRequestData.class, 1, 2);
    private static final byte BATCH_OPTIMIZED = 0;
    private static final byte RECORD_LIMIT = 1;

    @Override
    public ApiSpec<ShareFetchRequestData> spec() {
        return SPEC;
    }

    @Override
    public void handle(ShareFetchRequestData request, RequestExchange exchange) {
        if (request.isRenewAck()
                && (request.maxBytes() | request.minBytes() | request.maxRecords() | request.maxWaitMs()) != 0) {
            refuse("A request that renews locks fetches nothing, so its limits and its wait must be 0.", exchange);
        } else if (request.shareAcquireMode() != BATCH_OPTIMIZED && request.shareAcquireMode() != RECORD_LIMIT) {
            refuse("The acquire mode " + request.shareAcquireMode() + " is unknown.", exchange);
        } else {
            ShareContext context = contexts.get();
            ShareSessionSlot.serve(read(request, context.fetch()), exchange, context, ShareFetchHandler::response);
        }
    }

    private static void refuse(String reason, RequestExchange exchange) {
        exchange.reply(response(new ApiError(Errors.INVALID_REQUEST, reason), 0, Map.of()));
    }

    private static ShareRequest read(ShareFetchRequestData request, FetchContext context) {
        Set<PartitionId> named = new LinkedHashSet<>();
        Map<PartitionId, Acknowledgements> acknowledged = new LinkedHashMap<>();
        for (var topic : request.topics()) {
            for (var partition : topic.partitions()) {
                PartitionId id = new PartitionId(TopicId.of(topic.topicId()), partition.partitionIndex());
                named.add(id);
                partition
                        .acknowledgementBatches()
                        .forEach(batch -> acknowledged
                                .computeIfAbsent(id, unused -> new Acknowledgements(request.isRenewAck()))
                                .add(batch.firstOffset(), batch.lastOffset(), batch.acknowledgeTypes()));
            }
        }
        List<PartitionId> forgotten = new ArrayList<>(0);
        for (var topic : request.forgottenTopicsData()) {
            topic.partitions().forEach(index -> forgotten.add(new PartitionId(TopicId.of(topic.topicId()), index)));
        }
        int maxBytes = Math.min(
                request.maxBytes(),
                Math.min(context.options().maxBytes(), context.responses().availableBytes()));
        return new ShareRequest(
                request.groupId(),
                request.memberId(),
                request.shareSessionEpoch(),
                named,
                forgotten,
                acknowledged,
                // Unlike in a Fetch, a limit of no bytes asks for no records.
                new Acquisition.Allowance(
                        request.maxBytes() == 0 ? 0 : request.maxRecords(),
                        maxBytes,
                        request.shareAcquireMode() == RECORD_LIMIT,
                        true),
                Math.min(request.minBytes(), maxBytes),
                request.maxWaitMs());
    }

    private static ShareFetchResponseData response(
            ApiError error, int lockMillis, Map<PartitionId, PartitionAnswer> answers) {
        var response = new ShareFetchResponseData()
                .setErrorCode(error.error().code())
                .setErrorMessage(error.message())
                .setAcquisitionLockTimeoutMs(lockMillis);
        answers.forEach((partition, answer) -> {
            Uuid topicId = partition.topic().toUuid();
            if (response.responses().find(topicId) == null) {
                response.responses().add(new ShareFetchableTopicResponse().setTopicId(topicId));
            }
            response.responses()
                    .find(topicId)
                    .partitions()
                    .add(new PartitionData()
                            .setPartitionIndex(partition.index())
                            .setErrorCode(answer.fetchError.code())
                            .setAcknowledgeErrorCode(
                                    answer.acknowledgeError.error().code())
                            .setAcknowledgeErrorMessage(answer.acknowledgeError.message())
                            .setCurrentLeader(
                                    new LeaderIdAndEpoch().setLeaderId(-1).setLeaderEpoch(-1))
                            .setRecords(answer)
                            .setAcquiredRecords(answer.acquired));
        });
        return response;
    }
}
