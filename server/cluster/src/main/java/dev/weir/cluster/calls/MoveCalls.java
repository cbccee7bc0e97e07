package dev.weir.cluster.calls;

import dev.weir.broker.catalog.ReadReplicas;
import dev.weir.broker.metadata.MovePartitions;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.cluster.peer.CallHandler;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.cluster.view.ClusterView;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.lane.CopyPiece;
import dev.weir.log.lane.CopyRequest;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.MovePeers;
import dev.weir.log.lane.PartitionMover;
import dev.weir.log.loop.ByteRateLimiter;
import dev.weir.log.partition.PartitionWeight;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The calls by which lanes move partitions between them, and by which the metadata's leader learns what they hold. */
public final class MoveCalls implements MovePeers {
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final LeaderClient leaders;
    private final ReadReplicas followers;
    private final ByteRateLimiter copies;
    private final Function<LaneId, @Nullable Lane> led;
    private final AtomicLong completed = new AtomicLong();

    /** The function gives the lanes that this node leads. */
    public MoveCalls(
            LeaderClient leaders,
            ReadReplicas followers,
            ByteRateLimiter copies,
            Function<LaneId, @Nullable Lane> led) {
        this.leaders = leaders;
        this.followers = followers;
        this.copies = copies;
        this.led = led;
        serveOnLane(PeerCall.READ_PARTITION, (lane, in, responder) -> {
            PartitionMover mover = lane.mover();
            Consumer<@Nullable CopyPiece> reply =
                    piece -> responder.reply(piece == null ? PeerPayload.EMPTY : PeerPayload.of(piece.encode()));
            if (mover == null) {
                reply.accept(null);
            } else {
                mover.read(CopyRequest.decode(ByteBuffer.wrap(in.bytes())), reply);
            }
        });
        serveOnLane(
                PeerCall.PARTITION_LOADS,
                (lane, in, responder) -> responder.reply(FieldPayloads.write(out -> out.list(
                        lane.loads().entrySet(),
                        (to, load) -> to.partition(load.getKey())
                                .int64(load.getValue().sizeBytes())
                                .int64(load.getValue().bytesPerSecond())))));
        serveOnLane(
                PeerCall.IS_VACANT,
                (lane, in, responder) ->
                        lane.checkVacant(vacant -> responder.reply(FieldPayloads.write(out -> out.bool(vacant)))));
    }

    private interface LaneHandler {
        void handle(Lane lane, FieldReader request, CallHandler.Responder responder);
    }

    private void serveOnLane(PeerCall call, LaneHandler handler) {
        leaders.network().serve(call, (caller, request, responder) -> {
            FieldReader in = FieldPayloads.read(request);
            Lane lane = led.apply(new LaneId(in.int32()));
            if (lane == null) {
                responder.refuse("the node does not lead the lane");
            } else {
                lane.loop().execute(() -> handler.handle(lane, in, responder));
            }
        });
    }

    /** Serves the ends of attempts whenever this node leads the metadata. */
    public void decideWith(Supplier<@Nullable MetadataTerm> terms, MetadataSync sync) {
        BiConsumer<PeerCall, Function<FieldReader, MovePartitions>> serve =
                (call, change) -> leaders.network().serve(call, (caller, request, responder) -> {
                    MetadataTerm term = terms.get();
                    if (term == null) {
                        responder.refuse("the node does not lead the metadata");
                    } else {
                        term.controller()
                                .change(
                                        List.of(change.apply(FieldPayloads.read(request))),
                                        false,
                                        results -> sync.spreadThen(() -> responder.reply(FieldPayloads.write(out ->
                                                out.bool(results.get(0).error().isSuccess())))));
                    }
                });
        serve.accept(PeerCall.COMPLETE_MOVE, in -> MovePartitions.completing(in.partition(), in.int64(), in.int32()));
        serve.accept(PeerCall.CANCEL_MOVE, in -> MovePartitions.cancelling(in.partition(), in.int64()));
        serve.accept(PeerCall.RETRY_MOVE, in -> MovePartitions.retrying(in.partition(), in.int64()));
    }

    private CompletableFuture<ByteBuffer> callLeaderOf(LaneId lane, PeerCall call, Consumer<FieldWriter> fields) {
        return leaders.call(lane, call, FieldPayloads.write(out -> fields.accept(out.int32(lane.number()))), PATIENCE);
    }

    @Override
    public void read(LaneId source, CopyRequest request, Consumer<@Nullable CopyPiece> done) {
        LeaderClient.whenAnswered(
                callLeaderOf(
                        source,
                        PeerCall.READ_PARTITION,
                        out -> out.bytes(request.encode().array())),
                (answer, reason) ->
                        done.accept(answer == null || !answer.hasRemaining() ? null : CopyPiece.decode(answer)));
    }

    @Override
    public void complete(PartitionId partition, long attempt, int epochOffset, Runnable done) {
        PeerPayload request = FieldPayloads.write(
                out -> out.partition(partition).int64(attempt).int32(epochOffset));
        LeaderClient.whenAnswered(
                leaders.call(LaneId.METADATA, PeerCall.COMPLETE_MOVE, request, PATIENCE), (answer, reason) -> {
                    if (answer != null && FieldPayloads.read(answer).bool()) {
                        completed.incrementAndGet();
                    }
                    done.run();
                });
    }

    @Override
    public void retry(PartitionId partition, long attempt) {
        end(PeerCall.RETRY_MOVE, partition, attempt);
    }

    @Override
    public void cancel(PartitionId partition, long attempt) {
        end(PeerCall.CANCEL_MOVE, partition, attempt);
    }

    @Override
    public boolean isAnyReplicaFull(LaneId lane) {
        ClusterView view = leaders.view().get();
        return !view.fullAmong(view.lane(lane).replicas(), lane).isEmpty();
    }

    private void end(PeerCall how, PartitionId partition, long attempt) {
        var unused = leaders.call(
                LaneId.METADATA,
                how,
                FieldPayloads.write(out -> out.partition(partition).int64(attempt)),
                PATIENCE);
    }

    @Override
    public void whenFollowersKnow(Lane lane, Runnable action) {
        followers.whenFollowersKnow(lane, action);
    }

    @Override
    public long freeAtNanosAfter(long bytes, long startedNanos) {
        return copies.freeAtNanosAfter(bytes, startedNanos);
    }

    /** How many partitions have moved into lanes while this node led those. */
    public long completed() {
        return completed.get();
    }

    public CompletableFuture<Map<PartitionId, PartitionWeight>> loadsIn(LaneId lane) {
        return callLeaderOf(lane, PeerCall.PARTITION_LOADS, out -> {})
                .thenApply(answer -> FieldPayloads.mapOf(FieldPayloads.read(answer)
                        .list(in -> Map.entry(in.partition(), new PartitionWeight(in.int64(), in.int64())))));
    }

    public CompletableFuture<Boolean> isVacant(LaneId lane) {
        return callLeaderOf(lane, PeerCall.IS_VACANT, out -> {})
                .thenApply(answer -> FieldPayloads.read(answer).bool());
    }
}
