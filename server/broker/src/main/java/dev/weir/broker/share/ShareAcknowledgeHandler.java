package dev.weir.broker.share;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ShareAcknowledgeRequestData;
import org.apache.kafka.common.message.ShareAcknowledgeResponseData;
import org.apache.kafka.common.message.ShareAcknowledgeResponseData.LeaderIdAndEpoch;
import org.apache.kafka.common.message.ShareAcknowledgeResponseData.PartitionData;
import org.apache.kafka.common.message.ShareAcknowledgeResponseData.ShareAcknowledgeTopicResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** ShareAcknowledge 1-2. It is answered once the outcomes are synced. */
record ShareAcknowledgeHandler(Supplier<ShareContext> contexts) implements ApiHandler<ShareAcknowledgeRequestData> {
    private static final ApiSpec<ShareAcknowledgeRequestData> SPEC =
            ApiSpec.of(ApiKeys.SHARE_ACKNOWLEDGE, ShareAcknowledgeRequestData.class, 1, 2);

    @Override
    public ApiSpec<ShareAcknowledgeRequestData> spec() {
        return SPEC;
    }

    @Override
    public void handle(ShareAcknowledgeRequestData request, RequestExchange exchange) {
        if (request.shareSessionEpoch() == ShareRequest.OPENS_SESSION) {
            exchange.reply(response(
                    new ApiError(Errors.INVALID_SHARE_SESSION_EPOCH, "Only a fetch opens a session."), 0, Map.of()));
            return;
        }
        Map<PartitionId, Acknowledgements> acknowledged = new LinkedHashMap<>();
        for (var topic : request.topics()) {
            for (var partition : topic.partitions()) {
                Acknowledgements runs = acknowledged.computeIfAbsent(
                        new PartitionId(TopicId.of(topic.topicId()), partition.partitionIndex()),
                        unused -> new Acknowledgements(request.isRenewAck()));
                partition
                        .acknowledgementBatches()
                        .forEach(batch -> runs.add(batch.firstOffset(), batch.lastOffset(), batch.acknowledgeTypes()));
            }
        }
        ShareSessionSlot.serve(
                new ShareRequest(
                        request.groupId(),
                        request.memberId(),
                        request.shareSessionEpoch(),
                        Set.of(),
                        List.of(),
                        acknowledged,
                        ShareRequest.NO_RECORDS,
                        0,
                        0),
                exchange,
                contexts.get(),
                ShareAcknowledgeHandler::response);
    }

    private static ShareAcknowledgeResponseData response(
            ApiError error, int lockMillis, Map<PartitionId, PartitionAnswer> answers) {
        var response = new ShareAcknowledgeResponseData()
                .setErrorCode(error.error().code())
                .setErrorMessage(error.message())
                .setAcquisitionLockTimeoutMs(lockMillis);
        answers.forEach((partition, answer) -> {
            Uuid topicId = partition.topic().toUuid();
            if (response.responses().find(topicId) == null) {
                response.responses().add(new ShareAcknowledgeTopicResponse().setTopicId(topicId));
            }
            response.responses()
                    .find(topicId)
                    .partitions()
                    .add(new PartitionData()
                            .setPartitionIndex(partition.index())
                            .setErrorCode(answer.acknowledgeError.error().code())
                            .setErrorMessage(answer.acknowledgeError.message())
                            .setCurrentLeader(
                                    new LeaderIdAndEpoch().setLeaderId(-1).setLeaderEpoch(-1)));
        });
        return response;
    }
}
