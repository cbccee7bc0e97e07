package dev.weir.cluster;

import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneNeeds;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.MetadataErrors;
import dev.weir.broker.metadata.MetadataMirror;
import dev.weir.broker.stored.FieldReader;
import dev.weir.cluster.calls.MetadataSync;
import dev.weir.cluster.calls.MetadataTerm;
import dev.weir.cluster.calls.OperatorCalls;
import dev.weir.cluster.peer.CallHandler;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.cluster.placement.LanePlacement;
import dev.weir.cluster.placement.LaneRetirement;
import dev.weir.cluster.placement.LayoutProgress;
import dev.weir.cluster.placement.LayoutRequests;
import dev.weir.cluster.view.ClusterView;
import dev.weir.log.LaneId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.lane.Lane;
import dev.weir.log.table.TableChange;
import dev.weir.nodesettings.Endpoint;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the metadata's leader does for the cluster: it writes the layout, one change at a time. Belongs to the reconcile loop. */
final class LayoutController {
    private static final Logger LOG = LoggerFactory.getLogger(LayoutController.class);
    private static final long LANE_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(8);

    private final int self;
    private final Map<Integer, Endpoint> peers;
    private final MetadataMirror mirror;
    private final LeadershipListener leadershipListener;
    private final MetadataSync sync;
    private final ReconcileLoop reconcileLoop;
    private final LaneRetirement retirement;
    private final PartitionBalancer balancer;

    /** Both are bounded by the requests that connections may have in flight. */
    private final Queue<PendingRequest> requests = new ArrayDeque<>();

    private final List<LaneDemand> demands = new ArrayList<>();
    private final Queue<Recovery> recoveries = new ArrayDeque<>();
    private ClusterLayout placed = ClusterLayout.EMPTY;
    private boolean writing;

    LayoutController(
            PeerNetwork network,
            Map<Integer, Endpoint> peers,
            MetadataMirror mirror,
            LeadershipListener leadershipListener,
            MetadataSync sync,
            PartitionBalancer balancer,
            ReconcileLoop reconcileLoop) {
        this.self = network.self();
        this.peers = peers;
        this.mirror = mirror;
        this.leadershipListener = leadershipListener;
        this.sync = sync;
        this.reconcileLoop = reconcileLoop;
        this.balancer = balancer;
        retirement = new LaneRetirement(mirror.catalog(), leadershipListener.moveCalls()::isVacant);
        network.serve(PeerCall.CHANGE_CLUSTER, (caller, payload, responder) -> {
            FieldReader in = FieldPayloads.read(payload);
            PendingRequest request = new PendingRequest(in.string(), in.string(), responder);
            if (leadershipListener.metadataTerm() == null
                    || !balancer.tryOrder(request.name(), request.argument(), replyTo(request))) {
                reconcileLoop.runThenReconcile(() -> requests.add(request));
            }
        });
    }

    /** Callable from any thread. */
    void provideLanes(LaneNeeds needs, Runnable then) {
        reconcileLoop.runThenReconcile(
                () -> demands.add(new LaneDemand(needs, reconcileLoop.nowNanos() + LANE_PATIENCE_NANOS, then)));
    }

    /** Writes the layout's part of a recovery. Callable from any thread. */
    void recover(UnaryOperator<ClusterLayout> change, List<LaneId> rolledBack, Consumer<ApiError> done) {
        reconcileLoop.runThenReconcile(() -> recoveries.add(new Recovery(change, rolledBack, done)));
    }

    void reconcile(ClusterView view) {
        MetadataTerm term = leadershipListener.metadataTerm();
        if (term != null) {
            leadershipListener.connectDataLanes(term);
        }
        List<LaneDemand> met = demands.stream()
                .filter(demand -> term == null || demand.isOver(view, reconcileLoop.nowNanos()))
                .toList();
        demands.removeAll(met);
        met.forEach(demand -> demand.then().run());
        if (term == null) {
            requests.forEach(request -> request.responder().refuse("the node does not lead the metadata"));
            requests.clear();
            recoveries.forEach(recovery ->
                    recovery.done().accept(new ApiError(Errors.NOT_CONTROLLER, "it has no leader just now")));
            recoveries.clear();
        } else if (!writing && !recoveries.isEmpty() && view.layout().equals(mirror.layout())) {
            Recovery recovery = recoveries.remove();
            term.lane().loop().execute(() -> recovery.rolledBack().forEach(term.controller()::resendAllTo));
            write(
                    term,
                    view.layout(),
                    place(recovery.change().apply(view.layout())),
                    error -> term.lane().loop().execute(() -> recovery.done().accept(error)));
        } else if (!writing && view.layout().equals(mirror.layout())) {
            PendingRequest request = requests.poll();
            if (request == null) {
                ClusterLayout next = LayoutProgress.of(view, self, peers);
                if (term.lane().peersAreUpgraded()) {
                    next = retirement.step(balancer.recordedIn(next), needs(), reconcileLoop.nowNanos());
                }
                write(term, view.layout(), place(next), error -> {});
            } else {
                apply(request, term, view);
            }
        }
    }

    private ClusterLayout place(ClusterLayout layout) {
        if (!LayoutProgress.mayPlace(layout) || (layout.equals(placed) && demands.isEmpty())) {
            return layout;
        }
        placed = LanePlacement.of(layout, needs());
        return placed;
    }

    private LaneNeeds needs() {
        return LaneNeeds.ofAll(demands.stream().map(LaneDemand::needs));
    }

    private Consumer<ApiError> replyTo(PendingRequest request) {
        return error -> sync.spreadThen(() -> request.responder().reply(OperatorCalls.answerOf(error)));
    }

    private void apply(PendingRequest request, MetadataTerm term, ClusterView view) {
        Consumer<ApiError> reply = replyTo(request);
        try {
            write(
                    term,
                    view.layout(),
                    place(new LayoutRequests(view, mirror.catalog()).apply(request.name(), request.argument())),
                    reply);
        } catch (LayoutRequests.TooEarlyException early) {
            // The caller tries again, as it does while there is no leader.
            request.responder().refuse(String.valueOf(early.getMessage()));
        } catch (IllegalArgumentException refusal) {
            reply.accept(new ApiError(Errors.INVALID_REQUEST, refusal.getMessage()));
        }
    }

    private void write(MetadataTerm term, ClusterLayout before, ClusterLayout after, Consumer<ApiError> done) {
        List<TableChange> changes = before.changesTo(after);
        if (changes.isEmpty()) {
            done.accept(ApiError.NONE);
            return;
        }
        writing = true;
        Lane lane = term.lane();
        lane.loop()
                .execute(() -> lane.writeToFreeSpace(changes, outcome -> {
                    // An entry that follows at once tells the followers that this one has committed. It is also behind
                    // every
                    // change to a topic that was planned with the earlier layout.
                    lane.writeToFreeSpace(List.of(), unused -> reconcileLoop.runThenReconcile(() -> writing = false));
                    if (outcome == ProposalOutcome.APPLIED) {
                        announce(before, after, term);
                    }
                    done.accept(MetadataErrors.of(outcome));
                }));
    }

    private void announce(ClusterLayout before, ClusterLayout after, MetadataTerm term) {
        for (LaneRecord lane : after.lanes()) {
            LaneRecord old = before.lane(lane.id());
            if (old != null
                    && lane.firstTerm() != old.firstTerm()
                    && (!old.founding() || LanePlacement.isBeingRescued(old))) {
                LOG.warn(
                        "{} has lost its only replica. Its partitions go on from what node {} has of them, which is nothing unless they were moving",
                        lane.id(),
                        lane.replicaNodeIds().get(0));
                term.controller().resendAllTo(lane.id());
            } else if (old != null && !lane.replicaNodeIds().equals(old.replicaNodeIds())) {
                LOG.info(
                        "{} is to be on nodes {}, in place of {}",
                        lane.id(),
                        lane.replicaNodeIds(),
                        old.replicaNodeIds());
            }
        }
    }

    private record Recovery(UnaryOperator<ClusterLayout> change, List<LaneId> rolledBack, Consumer<ApiError> done) {}

    private record PendingRequest(String name, String argument, CallHandler.Responder responder) {}

    /** A topic waits for the lanes of its factor, so that it is spread over all of them. */
    private record LaneDemand(LaneNeeds needs, long deadlineNanos, Runnable then) {
        boolean isOver(ClusterView view, long nowNanos) {
            return nowNanos - deadlineNanos > 0
                    || (needs.factors().stream().allMatch(factor -> isMet(factor, view))
                            && needs.reorders().entrySet().stream()
                                    .allMatch(lane -> view.layout().isOn(lane.getKey(), lane.getValue()))
                            && needs.replicaLists().stream()
                                    .allMatch(nodeIds -> isMet(view.layout().pinnedTo(nodeIds), view)));
        }

        /** A move may begin while a node of its lane is down. */
        private static boolean isMet(@Nullable LaneRecord pinned, ClusterView view) {
            return pinned != null
                    && ((!pinned.founding() && view.leader(pinned.id()) != null)
                            || !view.lane(pinned.id()).offline().isEmpty());
        }

        private static boolean isMet(int factor, ClusterView view) {
            List<LaneRecord> lanes = view.layout().lanes().stream()
                    .filter(lane -> lane.role() == LaneRecord.Role.DATA
                            && lane.isStanding()
                            && lane.replicationFactor() == factor)
                    .toList();
            Predicate<LaneRecord> isUsable = lane -> !lane.founding() && view.leader(lane.id()) != null;
            return lanes.stream().anyMatch(isUsable)
                    && lanes.stream()
                            .allMatch(isUsable.or(
                                    lane -> !view.lane(lane.id()).offline().isEmpty()));
        }
    }
}
