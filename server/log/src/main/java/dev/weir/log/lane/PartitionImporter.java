package dev.weir.log.lane;

import static java.util.Objects.requireNonNull;

import dev.weir.log.LaneId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.archive.StoreUnavailableException;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.partition.CopyPosition;
import dev.weir.log.partition.MoveStep;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.Residence.Phase;
import dev.weir.log.partition.TierUsage;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentUpload;
import dev.weir.log.segment.Stay;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run at copying an arriving partition through the journal, piece by piece, and at having metadata name this lane for
 * it. What it has stored stands, so the next run goes on from there.
 */
final class PartitionImporter {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionImporter.class);

    /** The old lane may hold further elections before every client has heard of the move, and its epochs must stay the lower ones. */
    private static final int EPOCH_MARGIN = 1000;

    private static final long SPARE_BYTES = 64 * 1024 * 1024;
    private static final long WAIT_STEP_MILLIS = 200;
    private static final long ROOM_WAIT_MILLIS = 20;
    private static final int ROOM_TRIES = 50;

    private final Lane lane;
    private final AppendQueue appends;
    private final MovePeers peers;
    private final PartitionLog partition;
    private final long attempt;
    private final LaneId source;
    private final Runnable ended;
    private boolean takesObjects;
    private boolean freezes;

    PartitionImporter(Lane lane, AppendQueue appends, MovePeers peers, PartitionLog partition, Runnable ended) {
        this.lane = lane;
        this.appends = appends;
        this.peers = peers;
        this.partition = partition;
        this.ended = ended;
        attempt = partition.residence().attempt();
        source = partition.residence().source();
        // Segments leave the disk in order, so no bare object may follow one that is there.
        takesObjects =
                lane.replica().tiering != null && partition.segments().stream().noneMatch(Segment::isLocal);
    }

    private boolean isWanted() {
        return lane.isOnline()
                && partition.equals(lane.replica().state.partition(partition.id()))
                && partition.residence().isIncoming()
                && partition.residence().attempt() == attempt;
    }

    void next() {
        if (!isWanted() || !lane.budget().admitsSegments(false)) {
            ended.run();
            return;
        }
        CopyPosition position = CopyPosition.of(partition);
        long startedNanos = lane.loop().nowNanos();
        peers.read(
                source,
                new CopyRequest(partition.id(), attempt, position, takesObjects, freezes),
                piece -> lane.loop().execute(() -> {
                    if (piece == null || !isWanted()) {
                        ended.run();
                    } else {
                        take(piece, position, startedNanos);
                    }
                }));
    }

    private void take(CopyPiece piece, CopyPosition position, long startedNanos) {
        switch (piece.kind()) {
            case BATCHES -> {
                if (!hasRoomFor(piece)) {
                    LOG.warn(
                            "The move of {} to {} is cancelled, because a node of that lane is short of disk space",
                            partition.id(),
                            lane.id());
                    peers.cancel(partition.id(), attempt);
                    ended.run();
                    return;
                }
                takesObjects = false;
                var step = new MoveStep.AddBatches(
                        position, piece.keepFrom(), piece.baseOffset(), piece.generation(), piece.body());
                store(step, ROOM_TRIES, () -> goOnAfter(piece, piece.body().remaining(), startedNanos));
            }
            case OBJECT -> ifOwned(() -> copyObject(piece, position, startedNanos));
            case CAUGHT_UP -> goOnAfter(piece, 0, startedNanos);
            case FROZEN -> propose(new MoveStep.Finish(attempt, piece.body()), () -> finished(piece.leaderEpoch()));
            case DIVERGED -> restart();
        }
    }

    /** A copy that filled a disk would stop the writes to every topic. Of other nodes it is known only whether they are full. */
    private boolean hasRoomFor(CopyPiece piece) {
        long lacking = Math.max(0, piece.localBytes() - TierUsage.of(partition).localBytes());
        return lane.replica().stored.storage.space().hasRoomFor(lacking + SPARE_BYTES)
                && !peers.isAnyReplicaFull(lane.id());
    }

    private void store(MoveStep.AddBatches step, int tries, Runnable then) {
        if (!isWanted() || tries == 0) {
            ended.run();
        } else if (!appends.tryCopy(new LaneCommand.Move(partition.id(), step), ifApplied(then))) {
            lane.loop().schedule(ROOM_WAIT_MILLIS, () -> store(step, tries - 1, then));
        }
    }

    private void propose(MoveStep step, Runnable then) {
        lane.propose(new LaneCommand.Move(partition.id(), step), ifApplied(then));
    }

    private Consumer<ProposalOutcome> ifApplied(Runnable then) {
        return outcome -> lane.loop().execute(outcome == ProposalOutcome.APPLIED && isWanted() ? then : ended);
    }

    /** Once clients wait for it, the copy is no longer held to the node's rate. */
    private void goOnAfter(CopyPiece piece, long bytes, long startedNanos) {
        long freeAtNanos = peers.freeAtNanosAfter(bytes, startedNanos);
        if (!freezes && isBehindInStore(piece)) {
            uploadNext(piece.uploadedEnd(), () -> goOnAt(freeAtNanos));
        } else if (freezes || bytes == 0) {
            freezes = true;
            next();
        } else {
            // After a long wait the end may no longer be near.
            freezes = piece.isNearEnd() && millisUntil(freeAtNanos) <= WAIT_STEP_MILLIS;
            goOnAt(freeAtNanos);
        }
    }

    /** The old lane deletes its objects after the move, so the store must have the copy's by then. */
    private boolean isBehindInStore(CopyPiece piece) {
        return lane.replica().tiering != null && partition.uploadedEndOffset() < piece.uploadedEnd();
    }

    /** Uploads one segment, if the copy has the whole of one whose original is uploaded. */
    private void uploadNext(long uploadedEnd, Runnable then) {
        long from = partition.uploadedEndOffset();
        long heldEnd = partition.endOffset();
        partition.segments().stream()
                .filter(segment -> segment.baseOffset() >= from && segment.baseOffset() < uploadedEnd)
                .filter(segment -> segment.endOffset() < heldEnd || heldEnd == uploadedEnd)
                .findFirst()
                .ifPresentOrElse(
                        segment -> lane.replica()
                                .stored
                                .segments
                                .whenWritten(segment, () -> ifOwned(() -> upload(segment, then))),
                        then);
    }

    private void ifOwned(Runnable work) {
        requireNonNull(lane.replica().tiering).checkClaim(owned -> (owned && isWanted() ? work : ended).run());
    }

    private void upload(Segment segment, Runnable then) {
        StoredLane stored = lane.replica().stored;
        SegmentArchive archive = requireNonNull(stored.storage.archive());
        var upload = new SegmentUpload(stored.segments, segment, lane.leaderEpoch());
        ArchivedObject object = segment.objectOf(lane.leaderEpoch());
        new BackgroundExecutor(archive.uploadThreads(), lane.loop())
                .run(
                        () -> upload.run(archive, () -> !lane.isOnline()),
                        () -> {
                            if (isWanted()) {
                                lane.propose(
                                        new LaneCommand.Uploaded(
                                                partition.id(),
                                                segment.baseOffset(),
                                                object.contentHash(),
                                                lane.leaderEpoch()),
                                        ifApplied(then));
                            } else {
                                requireNonNull(lane.replica().tiering).objectUnneeded(object.name());
                                ended.run();
                            }
                        },
                        failure -> {
                            if (!(failure instanceof StoreUnavailableException) && isWanted()) {
                                LOG.warn("Cannot upload from the copy of {}: {}", partition.id(), failure.toString());
                                restart();
                            } else {
                                ended.run();
                            }
                        });
    }

    /** It waits in steps, since the move may be cancelled or the rate raised meanwhile. */
    private void goOnAt(long freeAtNanos) {
        long millis = Math.min(
                millisUntil(freeAtNanos),
                millisUntil(peers.freeAtNanosAfter(0, lane.loop().nowNanos())));
        if (millis <= 0 || !isWanted()) {
            next();
        } else {
            lane.loop().schedule(Math.min(millis, WAIT_STEP_MILLIS), () -> goOnAt(freeAtNanos));
        }
    }

    private long millisUntil(long nanos) {
        return TimeUnit.NANOSECONDS.toMillis(nanos - lane.loop().nowNanos());
    }

    /** Each lane owns the objects in its own folder, so the old lane deletes the originals as it would any others. */
    private void copyObject(CopyPiece piece, CopyPosition position, long startedNanos) {
        StoredLane stored = lane.replica().stored;
        SegmentArchive archive = requireNonNull(stored.storage.archive());
        ObjectName name = stored.segments
                .restore(
                        new Stay(partition.id(), piece.original()), piece.body().duplicate())
                .object()
                .name();
        ArchivedObject copy = stored.segments
                .restore(partition.stay(), piece.body().duplicate())
                .objectOf(lane.leaderEpoch());
        var original = new ArchivedObject(source, name, copy.contentBytes(), copy.contentHash());
        new BackgroundExecutor(archive.uploadThreads(), lane.loop())
                .run(
                        () -> archive.upload(
                                copy, (into, at) -> archive.read(original, into, at), () -> !lane.isOnline()),
                        () -> lane.propose(
                                new LaneCommand.Move(
                                        partition.id(),
                                        new MoveStep.AddObject(
                                                position, piece.keepFrom(), lane.leaderEpoch(), piece.body())),
                                outcome -> {
                                    if (outcome == ProposalOutcome.APPLIED
                                            && (!isWanted() || position.equals(CopyPosition.of(partition)))) {
                                        requireNonNull(lane.replica().tiering).objectUnneeded(copy.name());
                                    }
                                    ifApplied(() -> goOnAfter(piece, copy.contentBytes(), startedNanos))
                                            .accept(outcome);
                                }),
                        failure -> {
                            if (failure instanceof StoreUnavailableException) {
                                ended.run();
                            } else {
                                // The object may have vanished, and the old lane may still have the segment on its
                                // disk.
                                takesObjects = false;
                                next();
                            }
                        });
    }

    private void finished(int oldEpoch) {
        if (partition.residence().phase() == Phase.ARRIVED) {
            peers.complete(
                    partition.id(),
                    attempt,
                    oldEpoch + EPOCH_MARGIN - lane.leaderEpoch(),
                    () -> lane.loop().execute(ended));
        } else {
            restart();
        }
    }

    /** Each replica compacts by itself, so a new leader of the old lane may have other segments. A delete can pass a copy too. */
    private void restart() {
        LOG.info("The copy of {} no longer matches {}, and begins again", partition.id(), source);
        peers.retry(partition.id(), attempt);
        lane.propose(new LaneCommand.Move(partition.id(), new MoveStep.Restart()), outcome -> ended.run());
    }
}
