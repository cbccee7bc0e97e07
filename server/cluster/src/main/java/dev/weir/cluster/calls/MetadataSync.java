package dev.weir.cluster.calls;

import dev.weir.broker.api.ResponseGather;
import dev.weir.broker.metadata.MetadataMirror;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.cluster.view.ClusterView;
import dev.weir.cluster.view.NodeReport;
import dev.weir.log.LaneId;
import dev.weir.log.lane.Lane;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets a node make sure that its copy of the metadata, or everyone's, has a change. */
public final class MetadataSync {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final long SPREAD_MILLIS = 2000;

    private final LeaderClient leaders;
    private final Supplier<@Nullable Lane> led;
    private final MetadataMirror mirror;
    private final Queue<Waiter> waiting = new ConcurrentLinkedQueue<>();

    private record Waiter(long index, CompletableFuture<Boolean> reached) {}

    /** The supplier gives the metadata lane while this node leads it and has written to it. */
    public MetadataSync(LeaderClient leaders, MetadataMirror mirror, Supplier<@Nullable Lane> led) {
        this.leaders = leaders;
        this.mirror = mirror;
        this.led = led;
        leaders.network().serve(PeerCall.METADATA_INDEX, (caller, request, responder) -> {
            Lane lane = led.get();
            long index = mirror.index();
            if (lane != null && lane.mayAnswer()) {
                responder.reply(FieldPayloads.write(out -> out.int64(index)));
            } else {
                responder.refuse("the node does not lead the metadata");
            }
        });
        leaders.network()
                .serve(
                        PeerCall.AWAIT_METADATA,
                        (caller, request, responder) -> LeaderClient.whenAnswered(
                                awaitIndex(FieldPayloads.read(request).int64()),
                                (reached, reason) -> responder.reply(PeerPayload.EMPTY)));
    }

    /** Call it whenever the mirror has changed. */
    public void mirrorAdvanced() {
        long index = mirror.index();
        waiting.stream()
                .filter(waiter -> waiter.index() <= index)
                .forEach(waiter -> waiter.reached().complete(true));
    }

    private CompletableFuture<Boolean> awaitIndex(long index) {
        var waiter = new Waiter(index, new CompletableFuture<>());
        waiting.add(waiter);
        mirrorAdvanced();
        leaders.network()
                .unlessDoneWithin(
                        PATIENCE.toMillis(),
                        waiter.reached(),
                        () -> waiter.reached().complete(false));
        return waiter.reached().whenComplete((reached, failure) -> waiting.remove(waiter));
    }

    /** Tells whether the mirror has all that was stored before this call. It never fails. */
    public CompletableFuture<Boolean> catchUp() {
        return leaders.call(LaneId.METADATA, PeerCall.METADATA_INDEX, PeerPayload.EMPTY, PATIENCE)
                .thenCompose(answer -> awaitIndex(FieldPayloads.read(answer).int64()))
                .exceptionally(failure -> false);
    }

    /** Whether the mirror has all that the leader last reported. */
    public boolean isCurrent() {
        ClusterView view = leaders.view().get();
        ClusterView.Leader leader = view.leader(LaneId.METADATA);
        NodeReport report = leader == null ? null : view.report(leader.node());
        return report != null && mirror.index() >= report.metadataIndex();
    }

    /** For the leader: runs the action once every node that serves shows what it has written, or has had its time. */
    public void spreadThen(Runnable action) {
        long index = mirror.index();
        Lane lane = led.get();
        if (lane != null) {
            // Followers learn what has committed only from the next entry, or the next heartbeat.
            lane.loop().execute(() -> lane.writeToFreeSpace(List.of(), outcome -> {}));
        }
        ClusterView view = leaders.view().get();
        ResponseGather gather = new ResponseGather(action);
        for (NodeReport node : view.live()) {
            if (view.serves(node.node())) {
                gather.addPart();
                LeaderClient.whenAnswered(
                        leaders.network()
                                .call(
                                        node.node(),
                                        PeerCall.AWAIT_METADATA,
                                        FieldPayloads.write(out -> out.int64(index)),
                                        SPREAD_MILLIS),
                        (answer, reason) -> gather.partDone());
            }
        }
        gather.seal();
    }
}
