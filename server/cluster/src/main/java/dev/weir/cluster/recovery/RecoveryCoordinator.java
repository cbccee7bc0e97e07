package dev.weir.cluster.recovery;

import static java.util.Objects.requireNonNullElse;

import dev.weir.broker.metadata.SurvivingMetadata;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.log.LaneId;
import dev.weir.nodesettings.RecoveryOrder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Plans a recovery and carries it out. The metadata may have no leader, so any node takes the order, and passes it to the
 * node with the best copy. After a failure at any step, a new order plans what is left.
 */
public final class RecoveryCoordinator {
    private static final Logger LOG = LoggerFactory.getLogger(RecoveryCoordinator.class);
    private static final long RETRY_MILLIS = 200;

    /** Below a command's timeout, and above the time that a leader takes to notice that it is alone. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(6);

    private final PeerNetwork network;
    private final Survivor self;
    private final LostDirectories lost;
    private final Executor blocking;
    private final SurvivorCalls survivors;

    /** A client repeats an order that takes long. */
    private volatile @Nullable Execution latest;

    private record Execution(String plan, CompletableFuture<Map<String, String>> outcome) {}

    public RecoveryCoordinator(PeerNetwork network, Survivor self, LostDirectories lost, Executor blocking) {
        this.network = network;
        this.self = self;
        this.lost = lost;
        this.blocking = blocking;
        survivors = new SurvivorCalls(network, self, lost, blocking);
        network.serve(
                PeerCall.RECOVER,
                (caller, request, responder) -> SurvivorCalls.answer(
                        answerTo(FieldPayloads.read(request).string(), true).thenApply(RecoveryCoordinator::encode),
                        responder));
    }

    /** Takes the text of a {@link RecoveryOrder}, and gives the entries of the answer. It never fails. */
    public CompletableFuture<Map<String, String>> submit(String order) {
        return answerTo(order, false);
    }

    private CompletableFuture<Map<String, String>> answerTo(String order, boolean forwarded) {
        CompletableFuture<Map<String, String>> answer = new CompletableFuture<>();
        try {
            attempt(RecoveryOrder.parse(order), forwarded, network.nowNanos() + PATIENCE_NANOS, answer);
        } catch (IllegalArgumentException malformed) {
            answer.complete(refusal(malformed));
        }
        return answer;
    }

    private void attempt(
            RecoveryOrder order, boolean forwarded, long deadlineNanos, CompletableFuture<Map<String, String>> answer) {
        Execution repeated = latest;
        CompletableFuture<Map<String, String>> outcome = repeated != null
                        && repeated.plan().equals(order.plan())
                        && !repeated.outcome().isCompletedExceptionally()
                ? repeated.outcome()
                : survivors.surveyAll().thenComposeAsync(census -> decide(order, forwarded, census), blocking);
        var unused = outcome.whenComplete((entries, failure) -> {
            if (failure == null) {
                answer.complete(entries);
            } else if (causeOf(failure) instanceof RecoveryRefusal refusal
                    && refusal.mayPass()
                    && network.nowNanos() - deadlineNanos < 0) {
                network.unlessDoneWithin(RETRY_MILLIS, answer, () -> attempt(order, forwarded, deadlineNanos, answer));
            } else {
                answer.complete(refusal(causeOf(failure)));
            }
        });
    }

    private static Throwable causeOf(Throwable failure) {
        return failure instanceof CompletionException ? requireNonNullElse(failure.getCause(), failure) : failure;
    }

    private static Map<String, String> refusal(Throwable cause) {
        return Map.of(RecoveryOrder.REFUSAL, requireNonNullElse(cause.getMessage(), cause.toString()));
    }

    /** Blocks. */
    private CompletableFuture<Map<String, String>> decide(
            RecoveryOrder order, boolean forwarded, SurvivorCalls.Census census) {
        int planner = RecoveryPlanner.plannerAmong(census.answers());
        if (planner != network.self()) {
            if (forwarded) {
                throw RecoveryRefusal.of(
                        "the best copy of the metadata is changing, or the nodes cannot all reach each other");
            }
            return network.call(
                            planner,
                            PeerCall.RECOVER,
                            FieldPayloads.write(out -> out.string(order.toString())),
                            3 * SurvivorCalls.FORCE_MILLIS)
                    .thenApply(RecoveryCoordinator::decode);
        }
        SurvivingMetadata metadata;
        try {
            metadata = self.metadata();
        } catch (IOException failure) {
            throw RecoveryRefusal.forNow("the metadata cannot be read: " + failure.getMessage());
        }
        if (metadata.layout().laneOfSlot().isEmpty()) {
            throw RecoveryRefusal.of("the cluster has yet to form");
        }
        RecoveryPlan plan = new RecoveryPlanner(
                        metadata.layout(), order.lost(), census.answers(), census.silences(), lost::contains)
                .plan();
        if (plan.stepOf(LaneId.METADATA)
                .filter(step -> step.node() != network.self())
                .isPresent()) {
            throw RecoveryRefusal.of(
                    "node " + network.self() + " has the best copy of the metadata, but is no member. Stop it");
        }
        Map<String, String> entries = new RecoveryReport(plan, metadata.topics()).entries();
        if (order.plan().isEmpty()) {
            return CompletableFuture.completedFuture(entries);
        }
        if (!order.plan().equals(plan.id()) || plan.lanes().isEmpty()) {
            throw RecoveryRefusal.of("the cluster has changed since the plan was made. Run the command again");
        }
        var execution = new Execution(plan.id(), carryOut(plan).thenApply(done -> entries));
        latest = execution;
        return execution.outcome();
    }

    /** No lane parts from its lost members before they are barred, nor begins empty before the layout has its new term. */
    private CompletableFuture<?> carryOut(RecoveryPlan plan) {
        LOG.warn(
                "Recovering without nodes {}. These lanes go on from one copy or none, and may lose acknowledged writes: {}",
                plan.lost().keySet(),
                plan.lanes().stream().map(step -> step.lane().id().number()).toList());
        List<RecoveryPlan.Step> forced = plan.lanes().stream()
                .filter(step -> step.isForced() && !step.lane().id().equals(LaneId.METADATA))
                .toList();
        return survivors
                .barLostNodes(plan)
                .thenCompose(barred -> changeMetadata(plan, forced))
                .thenCompose(changed -> survivors.force(forced))
                .exceptionally(failure -> {
                    throw RecoveryRefusal.of("the recovery is not complete, so run the command again: "
                            + causeOf(failure).getMessage());
                });
    }

    private CompletableFuture<?> changeMetadata(RecoveryPlan plan, List<RecoveryPlan.Step> forced) {
        Optional<RecoveryPlan.Step> own = plan.stepOf(LaneId.METADATA);
        if (own.isEmpty()) {
            return self.changeLayout(
                    plan::applyTo, forced.stream().map(step -> step.lane().id()).toList());
        }
        return self.force(LaneId.METADATA, own.get().term(), false, table -> {
            var metadata = new SurvivingMetadata(table);
            return metadata.changesToGoOnWith(plan.applyTo(metadata.layout()));
        });
    }

    private static PeerPayload encode(Map<String, String> entries) {
        return FieldPayloads.write(out -> out.list(
                entries.entrySet(), (to, entry) -> to.string(entry.getKey()).string(entry.getValue())));
    }

    private static Map<String, String> decode(ByteBuffer body) {
        return FieldPayloads.mapOf(FieldPayloads.read(body).list(in -> Map.entry(in.string(), in.string())));
    }
}
