package dev.weir.broker.offsets;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.KeyedLists;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.InternalTopics;
import dev.weir.broker.catalog.TopicPolicy;
import dev.weir.broker.route.LaneScatter;
import dev.weir.broker.route.PartitionRoute;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.log.partition.PartitionLog;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.common.message.DeleteRecordsRequestData;
import org.apache.kafka.common.message.DeleteRecordsRequestData.DeleteRecordsPartition;
import org.apache.kafka.common.message.DeleteRecordsRequestData.DeleteRecordsTopic;
import org.apache.kafka.common.message.DeleteRecordsResponseData;
import org.apache.kafka.common.message.DeleteRecordsResponseData.DeleteRecordsPartitionResult;
import org.apache.kafka.common.message.DeleteRecordsResponseData.DeleteRecordsTopicResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.RecordBatch;

/**
 * DeleteRecords 0-2. The offset asked for becomes the first readable one, even inside a batch. The reply comes once
 * that is synced, whatever the topic's {@code write.caching}, and no follower can serve the records any more.
 */
public final class DeleteRecordsHandler implements ApiHandler<DeleteRecordsRequestData> {
    private static final ApiSpec<DeleteRecordsRequestData> SPEC =
            ApiSpec.of(ApiKeys.DELETE_RECORDS, DeleteRecordsRequestData.class, 0, 2);
    private static final long HIGH_WATERMARK = -1;

    private final PartitionRouter router;

    public DeleteRecordsHandler(PartitionRouter router) {
        this.router = router;
    }

    @Override
    public ApiSpec<DeleteRecordsRequestData> spec() {
        return SPEC;
    }

    @Override
    public void handle(DeleteRecordsRequestData request, RequestExchange exchange) {
        DeleteRecordsResponseData response = new DeleteRecordsResponseData();
        KeyedLists.makeRoom(response.topics(), request.topics().size());
        LaneScatter scatter = new LaneScatter();
        lastOffsetOfEach(request).forEach((topic, offsets) -> {
            DeleteRecordsTopicResult results = new DeleteRecordsTopicResult().setName(topic);
            response.topics().add(results);
            offsets.forEach((index, offset) -> {
                DeleteRecordsPartitionResult result = new DeleteRecordsPartitionResult()
                        .setPartitionIndex(index)
                        .setLowWatermark(-1);
                results.partitions().add(result);
                PartitionRoute found = InternalTopics.contains(topic)
                        ? new PartitionRoute.Refused(Errors.INVALID_TOPIC_EXCEPTION)
                        : router.byName(topic, index);
                if (found instanceof PartitionRoute.To route) {
                    scatter.add(route, done -> delete(route, offset, result, done));
                } else {
                    result.setErrorCode(((PartitionRoute.Refused) found).error().code());
                }
            });
        });
        scatter.send(() -> exchange.reply(response));
    }

    /** Of a partition that is named twice, Kafka heeds only the last mention. */
    private static Map<String, Map<Integer, Long>> lastOffsetOfEach(DeleteRecordsRequestData request) {
        Map<String, Map<Integer, Long>> offsets = new LinkedHashMap<>();
        for (DeleteRecordsTopic topic : request.topics()) {
            for (DeleteRecordsPartition partition : topic.partitions()) {
                offsets.computeIfAbsent(topic.name(), name -> new LinkedHashMap<>())
                        .put(partition.partitionIndex(), partition.offset());
            }
        }
        return offsets;
    }

    private void delete(PartitionRoute.To route, long asked, DeleteRecordsPartitionResult result, Runnable done) {
        Errors error = check(route, asked);
        if (error != Errors.NONE) {
            result.setErrorCode(error.code());
            done.run();
            return;
        }
        PartitionLog log = route.log();
        long offset = asked == HIGH_WATERMARK ? log.endOffset() : asked;
        Runnable acknowledge = () -> {
            result.setLowWatermark(log.startOffset());
            router.topology().readReplicas().whenFollowersKnow(route.lane(), done);
        };
        if (offset <= log.startOffset()) {
            acknowledge.run();
            return;
        }
        route.lane().advanceStart(log, offset, outcome -> {
            switch (outcome) {
                case APPLIED -> {
                    acknowledge.run();
                    return;
                }
                case UNKNOWN -> result.setErrorCode(Errors.REQUEST_TIMED_OUT.code());
                case NOT_LEADER -> result.setErrorCode(Errors.NOT_LEADER_OR_FOLLOWER.code());
                case OFFLINE, DISK_FULL, MEMORY_FULL -> result.setErrorCode(Errors.KAFKA_STORAGE_ERROR.code());
            }
            done.run();
        });
    }

    private static Errors check(PartitionRoute.To route, long asked) {
        Errors error = route.check(RecordBatch.NO_PARTITION_LEADER_EPOCH);
        if (error != Errors.NONE) {
            return error;
        }
        TopicPolicy policy = route.topic().policy();
        if (policy.compacts() && !policy.deletes()) {
            return Errors.POLICY_VIOLATION;
        }
        return asked < HIGH_WATERMARK || asked > route.log().endOffset() ? Errors.OFFSET_OUT_OF_RANGE : Errors.NONE;
    }
}
