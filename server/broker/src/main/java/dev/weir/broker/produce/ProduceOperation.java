package dev.weir.broker.produce;

import dev.weir.broker.api.ClientConnection;
import dev.weir.broker.api.KeyedLists;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.InternalTopics;
import dev.weir.broker.catalog.LaneView;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.catalog.TopicPolicy;
import dev.weir.broker.route.LaneScatter;
import dev.weir.broker.route.PartitionRoute;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.batch.BatchRejection;
import dev.weir.log.batch.BatchRules;
import dev.weir.log.batch.BatchValidator;
import dev.weir.log.batch.Recompression;
import dev.weir.log.lane.AppendRequest;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.transaction.ProducerIdentity;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.RetriableException;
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
final class ProduceOperation {
    private static final int FIRST_VERSION_WITH_STORAGE_ERROR = 4;
    private static final int FIRST_VERSION_WITH_ZSTD = 7;
    private static final int FIRST_VERSION_WITH_TOPIC_IDS = 13;

    /** A batch may be a thousand times larger in another codec, and all of a request's are in memory at once. */
    private static final int MAX_GROWTH_MIB = 32;

    private static final Set<AppendResult.Status> RETRIED = EnumSet.of(
            AppendResult.Status.DISK_FULL,
            AppendResult.Status.NOT_LEADER,
            AppendResult.Status.OUTCOME_UNKNOWN,
            AppendResult.Status.UNKNOWN_PARTITION);

    private final ProduceRequestData request;
    private final RequestExchange exchange;
    private final ProduceContext context;
    private final BatchValidator validator;
    private final RefusalFence fence;
    private final long requestNumber;
    private final long nowMillis;
    private final ProduceResponseData response = new ProduceResponseData();
    private final LaneScatter scatter = new LaneScatter();
    private @Nullable RequestEnrolment enrolment;
    private long grownBytes;
    /** Null unless a batch has a schema id that this node does not know. */
    private @Nullable CompletableFuture<Boolean> registryRead;

    ProduceOperation(
            ProduceRequestData request, RequestExchange exchange, ProduceContext context, BatchValidator validator) {
        this.request = request;
        this.exchange = exchange;
        this.context = context;
        this.validator = validator;
        ClientConnection connection = exchange.connection();
        fence = connection.attachment(RefusalFence.class, () -> new RefusalFence(connection));
        requestNumber = connection.requestsStarted();
        nowMillis = exchange.loop().nowMillis();
    }

    void start() {
        validator.beginRequest();
        KeyedLists.makeRoom(response.responses(), request.topicData().size());
        for (TopicProduceData topic : request.topicData()) {
            TopicProduceResponse answers =
                    new TopicProduceResponse().setName(topic.name()).setTopicId(topic.topicId());
            response.responses().add(answers);
            for (PartitionProduceData partition : topic.partitionData()) {
                PartitionProduceResponse answer = new PartitionProduceResponse()
                        .setIndex(partition.index())
                        .setBaseOffset(-1);
                answers.partitionResponses().add(answer);
                BatchRejection rejection = plan(topic, partition, answer);
                if (rejection != null) {
                    reject(answer, rejection);
                }
            }
        }
        exchange.connection()
                .attachment(HeldRequests.class, HeldRequests::new)
                .send(() -> scatter.send(this::finish), registryRead, exchange.loop());
    }

    private @Nullable BatchRejection plan(
            TopicProduceData topic, PartitionProduceData data, PartitionProduceResponse answer) {
        if (request.acks() < -1 || request.acks() > 1) {
            return BatchRejection.of(Errors.INVALID_REQUIRED_ACKS, "acks must be 0, 1 or -1, not " + request.acks());
        }
        String name =
                InternalTopics.OFFSETS_ID.equals(TopicId.of(topic.topicId())) ? InternalTopics.OFFSETS : topic.name();
        if (InternalTopics.contains(name)) {
            return BatchRejection.of(Errors.INVALID_TOPIC_EXCEPTION, "Clients may not write to " + name);
        }
        PartitionRoute found = exchange.version() >= FIRST_VERSION_WITH_TOPIC_IDS
                ? context.router().byId(topic.topicId(), data.index())
                : context.router().byName(topic.name(), data.index());
        if (found instanceof PartitionRoute.Refused refused) {
            if (refused.elsewhere() != null) {
                raiseFence(refused.elsewhere());
            }
            return BatchRejection.of(refused.error(), refused.error().message());
        }
        PartitionRoute.To route = (PartitionRoute.To) found;
        TopicPolicy policy = route.topic().policy();
        ByteBuffer batch = data.records() instanceof MemoryRecords records ? records.buffer() : ByteBuffer.allocate(0);
        BatchSchemaIds ids = BatchSchemaIds.of(route.topic());
        BatchRejection rejection = validator.check(batch, rulesOf(policy), ids);
        if (rejection == null && ids != null) {
            rejection = context.schemas().hasRegistry() ? ids.malformed() : ids.withoutRegistry();
        }
        if (rejection != null) {
            return rejection;
        }
        if (request.acks() == -1 && isUnderMinIsr(route)) {
            raiseFence(route.partition());
            return BatchRejection.of(
                    Errors.NOT_ENOUGH_REPLICAS,
                    "Fewer replicas are in sync than min.insync.replicas of " + policy.minInSyncReplicas());
        }
        if (policy.compression() != null
                && new BatchHeader(batch, batch.position()).codecId()
                        != policy.compression().type().id) {
            if (grownBytes > MAX_GROWTH_MIB * 1024L * 1024) {
                return BatchRejection.of(
                        Errors.MESSAGE_TOO_LARGE,
                        "In its topics' compression.type, the request grows by more than " + MAX_GROWTH_MIB + " MiB");
            }
            int sentBytes = batch.remaining();
            batch = Recompression.of(batch, policy.compression(), policy.maxBatchBytes());
            if (batch == null) {
                return BatchRejection.of(
                        Errors.MESSAGE_TOO_LARGE,
                        "In the topic's compression.type, the batch exceeds max.message.bytes of "
                                + policy.maxBatchBytes());
            }
            grownBytes += batch.remaining() - sentBytes;
            exchange.connection().chargeRequest(batch.capacity());
        }
        AppendRequest append = new AppendRequest(
                route.partition(),
                batch,
                policy.timestampType(),
                policy.writeCaching(),
                () -> fence.blocks(route.partition(), requestNumber));
        BatchHeader header = new BatchHeader(batch, batch.position());

        if (header.isTransactional()) {
            return planInTransaction(route, ProducerIdentity.of(header), append, ids, answer);
        }
        scatter.add(
                route,
                ifRegistered(
                        ids,
                        append,
                        answer,
                        done -> route.lane().append(append, onAppended(route.topic(), append, answer, done))));
        return null;
    }

    /** An unknown id may just have been registered on another node, so the verdict waits until this one has caught up. */
    private LaneScatter.Part ifRegistered(
            @Nullable BatchSchemaIds ids,
            AppendRequest append,
            PartitionProduceResponse answer,
            LaneScatter.Part part) {
        if (ids == null || ids.unregisteredIn(context.schemas()) == null) {
            return part;
        }
        if (registryRead == null) {
            registryRead = context.schemas().catchUp();
        }
        CompletableFuture<Boolean> caughtUp = registryRead;
        return done -> {
            BatchRejection unregistered = ids.unregisteredIn(context.schemas());
            if (unregistered == null) {
                part.run(done);
            } else {
                onRejected(append, answer, done)
                        .accept(
                                caughtUp.getNow(false)
                                        ? unregistered
                                        : BatchRejection.of(
                                                Errors.NOT_ENOUGH_REPLICAS,
                                                "The schema registry cannot be read just now"));
            }
        };
    }

    private @Nullable BatchRejection planInTransaction(
            PartitionRoute.To route,
            ProducerIdentity producer,
            AppendRequest append,
            @Nullable BatchSchemaIds ids,
            PartitionProduceResponse answer) {
        if (request.transactionalId() == null) {
            return BatchRejection.of(
                    Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED, "A transactional batch needs a transactional id");
        }
        if (route.lane().hasFailed()) {
            // It could not take its marker either, and so would hold the producer up.
            return AppendErrors.of(AppendResult.Status.OFFLINE);
        }
        if (enrolment == null) {
            enrolment =
                    new RequestEnrolment(context.enroller(), request.transactionalId(), producer, exchange.version());
        }
        RequestEnrolment shared = enrolment;
        if (!shared.producer().equals(producer)) {
            return BatchRejection.of(
                    Errors.INVALID_PRODUCER_ID_MAPPING,
                    "A request's transactional batches must have one producer id and epoch");
        }
        shared.include(route.partition());
        scatter.add(
                route,
                ifRegistered(
                        ids,
                        append,
                        answer,
                        done -> context.gateOf(route.lane())
                                .append(new TransactionGate.Batch(
                                        append,
                                        shared,
                                        onAppended(route.topic(), append, answer, done),
                                        onRejected(append, answer, done)))));
        return null;
    }

    /** A majority has every batch in any case, so only a topic that asks for more need be checked. */
    private boolean isUnderMinIsr(PartitionRoute.To route) {
        int wanted = route.topic().policy().minInSyncReplicas();
        if (wanted == 1) {
            return false;
        }
        LaneView lane = context.router().topology().lane(route.lane().id());
        return lane.hasLeader()
                && wanted > lane.replicas().size() / 2 + 1
                && wanted > lane.inSync().size();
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

    private Consumer<AppendResult> onAppended(
            Topic topic, AppendRequest append, PartitionProduceResponse answer, Runnable done) {
        int bytes = append.batch().remaining();
        return result -> {
            if (result.status() == AppendResult.Status.APPENDED) {
                context.traffic().countAppended(topic, bytes);
            }
            setResult(result, answer);
            if (result.status() == AppendResult.Status.DISK_FULL
                    && append.barred().getAsBoolean()) {
                answer.setErrorMessage("An earlier batch for the partition was refused");
            } else if (RETRIED.contains(result.status())) {
                raiseFence(append.partition());
            }
            done.run();
        };
    }

    private Consumer<BatchRejection> onRejected(AppendRequest append, PartitionProduceResponse answer, Runnable done) {
        return rejection -> {
            if (rejection.error().exception() instanceof RetriableException) {
                raiseFence(append.partition());
            }
            reject(answer, rejection);
            done.run();
        };
    }

    private void raiseFence(PartitionId partition) {
        // A batch that the fence stopped does not move it on, or a steady sender would never get past.
        if (!fence.blocks(partition, requestNumber)) {
            fence.recordRefusal(partition);
        }
    }

    private void setResult(AppendResult result, PartitionProduceResponse answer) {
        answer.setBaseOffset(result.baseOffset())
                .setLogAppendTimeMs(result.logAppendTimeMillis())
                .setLogStartOffset(result.startOffset());
        BatchRejection rejection = AppendErrors.of(result.status());
        if (rejection != null) {
            reject(answer, rejection);
        }
    }

    private void reject(PartitionProduceResponse answer, BatchRejection rejection) {
        boolean tooOldForError = rejection.error() == Errors.KAFKA_STORAGE_ERROR
                && exchange.version() < FIRST_VERSION_WITH_STORAGE_ERROR;
        answer.setErrorCode((tooOldForError ? Errors.NOT_LEADER_OR_FOLLOWER : rejection.error()).code())
                .setErrorMessage(rejection.message());
        for (BatchRejection.RecordError recordError : rejection.recordErrors()) {
            answer.recordErrors()
                    .add(new BatchIndexAndErrorMessage()
                            .setBatchIndex(recordError.index())
                            .setBatchIndexErrorMessage(recordError.message()));
        }
    }

    private void finish() {
        if (request.acks() != 0) {
            exchange.reply(response);
            return;
        }
        context.traffic().countContentOf(response);
        response.responses().stream()
                .flatMap(topic -> topic.partitionResponses().stream())
                .filter(answer -> answer.errorCode() != Errors.NONE.code())
                .findFirst()
                .ifPresentOrElse(
                        failed -> exchange.disconnect("a batch with acks=0 was refused: " + failed.errorMessage()),
                        exchange::finishSilently);
    }
}
