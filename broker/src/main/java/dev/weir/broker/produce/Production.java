package dev.weir.broker.produce;

import dev.weir.broker.api.ClientConnection;
import dev.weir.broker.api.Exchange;
import dev.weir.broker.catalog.InternalTopics;
import dev.weir.broker.catalog.TopicPolicy;
import dev.weir.broker.route.Route;
import dev.weir.broker.route.Router;
import dev.weir.broker.route.Scatter;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.batch.BatchRules;
import dev.weir.log.batch.BatchValidator;
import dev.weir.log.batch.Rejection;
import dev.weir.log.lane.AppendRequest;
import dev.weir.log.partition.AppendResult;
import java.nio.ByteBuffer;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.BatchIndexAndErrorMessage;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.ProduceResponseData.TopicProduceResponse;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.jspecify.annotations.Nullable;

/** One Produce request on its way through the lanes. */
final class Production {
    private static final int FIRST_VERSION_WITH_STORAGE_ERROR = 4;
    private static final int FIRST_VERSION_WITH_ZSTD = 7;
    private static final int FIRST_VERSION_WITH_TOPIC_IDS = 13;

    private final ProduceRequestData request;
    private final Exchange exchange;
    private final Router router;
    private final BatchValidator validator;
    private final RefusalFence fence;
    private final long requestNumber;
    private final long nowMillis;
    private final ProduceResponseData response = new ProduceResponseData();
    private final Scatter scatter = new Scatter();

    Production(ProduceRequestData request, Exchange exchange, Router router, BatchValidator validator) {
        this.request = request;
        this.exchange = exchange;
        this.router = router;
        this.validator = validator;
        ClientConnection connection = exchange.connection();
        fence = connection.attachment(RefusalFence.class, () -> new RefusalFence(connection));
        requestNumber = connection.requestsStarted();
        nowMillis = exchange.loop().nowMillis();
    }

    void start() {
        validator.beginRequest();
        for (TopicProduceData topic : request.topicData()) {
            TopicProduceResponse answers =
                    new TopicProduceResponse().setName(topic.name()).setTopicId(topic.topicId());
            response.responses().add(answers);
            for (PartitionProduceData partition : topic.partitionData()) {
                PartitionProduceResponse answer = new PartitionProduceResponse()
                        .setIndex(partition.index())
                        .setBaseOffset(-1);
                answers.partitionResponses().add(answer);
                Rejection rejection = plan(topic, partition, answer);
                if (rejection != null) {
                    reject(answer, rejection);
                }
            }
        }
        scatter.send(this::finish);
    }

    private @Nullable Rejection plan(
            TopicProduceData topic, PartitionProduceData data, PartitionProduceResponse answer) {
        if (request.acks() < -1 || request.acks() > 1) {
            return Rejection.of(Errors.INVALID_REQUIRED_ACKS, "acks must be 0, 1 or -1, not " + request.acks());
        }
        if (InternalTopics.contains(topic.name())) {
            return Rejection.of(Errors.INVALID_TOPIC_EXCEPTION, "Clients may not write to " + topic.name());
        }
        Route found = exchange.version() >= FIRST_VERSION_WITH_TOPIC_IDS
                ? router.byId(topic.topicId(), data.index())
                : router.byName(topic.name(), data.index());
        if (found instanceof Route.Refused refused) {
            return Rejection.of(refused.error(), refused.error().message());
        }
        Route.To route = (Route.To) found;
        TopicPolicy policy = route.topic().policy();
        ByteBuffer batch = data.records() instanceof MemoryRecords records ? records.buffer() : ByteBuffer.allocate(0);
        Rejection rejection = validator.check(batch, rulesOf(policy));
        if (rejection != null) {
            return rejection;
        }
        if (new BatchHeader(batch, batch.position()).isTransactional()) {
            return Rejection.of(Errors.INVALID_TXN_STATE, "This broker does not serve transactions");
        }
        AppendRequest append = new AppendRequest(
                route.partition(),
                batch,
                policy.timestampType(),
                policy.writeCaching(),
                () -> fence.blocks(route.partition(), requestNumber));
        scatter.add(route, done -> append(route, append, answer, done));
        return null;
    }

    private BatchRules rulesOf(TopicPolicy policy) {
        long earliest = Long.MIN_VALUE;
        long latest = Long.MAX_VALUE;
        if (policy.timestampType() == TimestampType.CREATE_TIME) {
            earliest = nowMillis - policy.timestampBeforeMaxMillis();
            latest = nowMillis + Math.min(policy.timestampAfterMaxMillis(), Long.MAX_VALUE - nowMillis);
        }
        boolean allowsZstd = exchange.version() >= FIRST_VERSION_WITH_ZSTD;
        return new BatchRules(policy.maxBatchBytes(), policy.compacts(), allowsZstd, earliest, latest);
    }

    private void append(Route.To route, AppendRequest append, PartitionProduceResponse answer, Runnable done) {
        route.lane().append(append, result -> {
            // A batch that the fence stopped does not move it on, or a steady sender would never get past.
            if (result.status() == AppendResult.Status.DISK_FULL
                    && !append.barred().getAsBoolean()) {
                fence.refused(route.partition());
            }
            record(result, answer);
            done.run();
        });
    }

    private void record(AppendResult result, PartitionProduceResponse answer) {
        answer.setBaseOffset(result.baseOffset())
                .setLogAppendTimeMs(result.logAppendTimeMillis())
                .setLogStartOffset(result.startOffset());
        Rejection rejection = rejectionFor(result.status());
        if (rejection != null) {
            reject(answer, rejection);
        }
    }

    private static @Nullable Rejection rejectionFor(AppendResult.Status status) {
        return switch (status) {
            case APPENDED, DUPLICATE -> null;
            case OUT_OF_ORDER_SEQUENCE ->
                Rejection.of(Errors.OUT_OF_ORDER_SEQUENCE_NUMBER, "The batch does not follow the producer's last one");
            case STALE_PRODUCER_EPOCH ->
                Rejection.of(Errors.INVALID_PRODUCER_EPOCH, "The producer has since written with a newer epoch");
            case UNKNOWN_PRODUCER ->
                Rejection.of(Errors.UNKNOWN_PRODUCER_ID, "A producer's first batch in a partition needs sequence 0");
            case OUTSIDE_TRANSACTION ->
                Rejection.of(Errors.INVALID_TXN_STATE, "The batch is not part of the producer's open transaction");
            case UNKNOWN_PARTITION -> Rejection.of(Errors.UNKNOWN_TOPIC_OR_PARTITION, "The topic has been deleted");
            case DISK_FULL -> Rejection.of(Errors.KAFKA_STORAGE_ERROR, "The broker's disk is full");
            case OFFLINE -> Rejection.of(Errors.KAFKA_STORAGE_ERROR, "The partition is offline; see the broker's log");
            case OUTCOME_UNKNOWN ->
                Rejection.of(Errors.REQUEST_TIMED_OUT, "The partition went offline, and may have stored the batch");
        };
    }

    private void reject(PartitionProduceResponse answer, Rejection rejection) {
        boolean tooOldForError = rejection.error() == Errors.KAFKA_STORAGE_ERROR
                && exchange.version() < FIRST_VERSION_WITH_STORAGE_ERROR;
        answer.setErrorCode((tooOldForError ? Errors.NOT_LEADER_OR_FOLLOWER : rejection.error()).code())
                .setErrorMessage(rejection.message());
        if (rejection.recordIndex() >= 0) {
            answer.recordErrors()
                    .add(new BatchIndexAndErrorMessage()
                            .setBatchIndex(rejection.recordIndex())
                            .setBatchIndexErrorMessage(rejection.message()));
        }
    }

    private void finish() {
        if (request.acks() != 0) {
            exchange.reply(response);
            return;
        }
        response.responses().stream()
                .flatMap(topic -> topic.partitionResponses().stream())
                .filter(answer -> answer.errorCode() != Errors.NONE.code())
                .findFirst()
                .ifPresentOrElse(
                        failed -> exchange.disconnect("a batch with acks=0 was refused: " + failed.errorMessage()),
                        exchange::finishSilently);
    }
}
