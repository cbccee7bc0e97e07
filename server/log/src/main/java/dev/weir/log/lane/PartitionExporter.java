package dev.weir.log.lane;

import static java.util.Objects.requireNonNull;

import dev.weir.log.ProposalOutcome;
import dev.weir.log.archive.StoreUnavailableException;
import dev.weir.log.lane.CopyPiece.Kind;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.partition.CopyPosition;
import dev.weir.log.partition.FrozenState;
import dev.weir.log.partition.MoveStep;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.Residence.Phase;
import dev.weir.log.partition.TierUsage;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentCopy;
import dev.weir.log.segment.SegmentView;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers the lanes that partitions of this one are moving to. It keeps no state, so a new leader goes on where the last one stopped. */
record PartitionExporter(Lane lane, MovePeers peers) {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionExporter.class);
    private static final ByteBuffer NO_BYTES = ByteBuffer.allocate(0);
    private static final int NEAR_END_PIECES = 4;

    void read(CopyRequest request, Consumer<@Nullable CopyPiece> done) {
        PartitionLog partition = leaving(request);
        if (partition == null) {
            done.accept(null);
        } else if (request.freezes() && partition.residence().phase() == Phase.LEAVING) {
            lane.propose(new LaneCommand.Move(partition.id(), new MoveStep.Freeze(request.attempt())), outcome -> {
                if (outcome == ProposalOutcome.APPLIED) {
                    lane.loop().execute(() -> read(request, done));
                } else {
                    done.accept(null);
                }
            });
        } else {
            lane.replica().compactor.pause(partition.id());
            answer(partition, request, done);
        }
    }

    private @Nullable PartitionLog leaving(CopyRequest request) {
        PartitionLog partition = lane.replica().state.partition(request.partition());
        return lane.mayAnswer()
                        && partition != null
                        && !partition.residence().isIncoming()
                        && partition.residence().attempt() == request.attempt()
                ? partition
                : null;
    }

    private void answer(PartitionLog partition, CopyRequest request, Consumer<@Nullable CopyPiece> done) {
        List<Segment> segments = partition.segments();
        CopyPosition held = request.position();
        if (segments.isEmpty() || (!held.isEmpty() && held.endOffset() == partition.endOffset())) {
            answerAtEnd(partition, done);
            return;
        }
        long offset = held.isEmpty() ? segments.get(0).baseOffset() : held.endOffset();
        if (offset < segments.get(0).baseOffset() || offset > partition.endOffset()) {
            done.accept(pieceOf(partition, Kind.DIVERGED, NO_BYTES));
            return;
        }
        int index = partition.indexOfSegmentHolding(Math.max(offset, partition.startOffset()));
        Segment segment = segments.get(index);
        boolean isNext = segment.baseOffset() == offset;
        if (!isNext && (segment.baseOffset() != held.baseOffset() || segment.generation() != held.generation())) {
            done.accept(pieceOf(partition, Kind.DIVERGED, NO_BYTES));
        } else if (isNext && !segment.isLocal() && request.takesObject()) {
            // One that is on the disk too stays so, since turning tiering off deletes what is only in the store.
            ByteBuffer record = ByteBuffer.allocate(Segment.ENCODED_BYTES);
            segment.writeTo(record);
            done.accept(pieceOf(partition, Kind.OBJECT, record.flip()));
        } else {
            readBatches(partition, segment, offset, isNearEnd(segments, index, isNext ? 0 : held.segmentBytes()), done);
        }
    }

    private void answerAtEnd(PartitionLog partition, Consumer<@Nullable CopyPiece> done) {
        if (partition.residence().phase() == Phase.FROZEN) {
            CopyPiece state = pieceOf(partition, Kind.FROZEN, FrozenState.of(partition, lane.time()));
            // Or a follower could serve records that the next lane has deleted.
            peers.whenFollowersKnow(lane, () -> done.accept(state));
        } else {
            done.accept(pieceOf(partition, Kind.CAUGHT_UP, NO_BYTES));
        }
    }

    private CopyPiece pieceOf(PartitionLog partition, Kind kind, ByteBuffer body) {
        return pieceOf(partition, kind, 0, 0, kind == Kind.CAUGHT_UP || kind == Kind.FROZEN, body);
    }

    private CopyPiece pieceOf(
            PartitionLog partition, Kind kind, long baseOffset, int generation, boolean isNearEnd, ByteBuffer body) {
        long keepFrom =
                partition.segments().isEmpty() ? 0 : partition.segments().get(0).baseOffset();
        return new CopyPiece(
                kind,
                partition.leaderEpochIn(lane.leaderEpoch()),
                partition.stay().number(),
                keepFrom,
                baseOffset,
                generation,
                isNearEnd,
                TierUsage.of(partition).localBytes(),
                partition.segments().stream().anyMatch(Segment::isUploaded) ? partition.uploadedEndOffset() : 0,
                body);
    }

    private int pieceBytes() {
        return Math.min(
                SegmentCopy.PIECE_BYTES, lane.replica().stored.storage.limits().gatherBytes());
    }

    private boolean isNearEnd(List<Segment> segments, int from, int heldBytes) {
        long pieces = 0;
        for (int index = from; index < segments.size() && pieces <= NEAR_END_PIECES; index++) {
            pieces += 1 + (segments.get(index).sizeInBytes() - (index == from ? heldBytes : 0)) / pieceBytes();
        }
        return pieces <= NEAR_END_PIECES;
    }

    private void readBatches(
            PartitionLog partition,
            Segment segment,
            long offset,
            boolean isNearEnd,
            Consumer<@Nullable CopyPiece> done) {
        StoredLane stored = lane.replica().stored;
        SegmentView view = segment.snapshot();
        int fileVersion = partition.fileVersion();
        int maxBytes = pieceBytes();
        new BackgroundExecutor(
                        view.isRemote()
                                ? requireNonNull(stored.storage.archive()).readThreads()
                                : stored.fileWork,
                        lane.loop())
                .call(
                        () -> batchesOf(view, offset, maxBytes),
                        batches -> done.accept(
                                segment.endOffset() <= partition.startOffset()
                                        ? null
                                        : pieceOf(
                                                partition,
                                                Kind.BATCHES,
                                                segment.baseOffset(),
                                                segment.generation(),
                                                isNearEnd,
                                                batches)),
                        failure -> {
                            if (!(failure instanceof StoreUnavailableException)
                                    && segment.endOffset() > partition.startOffset()
                                    && partition.fileVersion() == fileVersion) {
                                LOG.warn("Cannot copy {} to its next lane: {}", partition.id(), failure.toString());
                            }
                            done.accept(null);
                        });
    }

    /** Blocks. */
    private static ByteBuffer batchesOf(SegmentView view, long offset, int maxBytes) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (WritableByteChannel out = Channels.newChannel(bytes)) {
            view.scan(offset, () -> false, (batch, appendMillis) -> {
                out.write(ByteBuffer.allocate(Long.BYTES).putLong(0, appendMillis));
                out.write(batch.bytes().slice(batch.start(), batch.sizeInBytes()));
                return bytes.size() < maxBytes;
            });
        }
        return ByteBuffer.wrap(bytes.toByteArray());
    }
}
