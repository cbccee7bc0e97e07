package dev.weir.log.lane;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.log.LaneId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.archive.ForeignStoreException;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.archive.StoreMark;
import dev.weir.log.archive.StoreUnavailableException;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.segment.Segment;
import dev.weir.log.table.TableChange;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out whether a replica may change the store or rely on it: only if it knows the store's latest {@link StoreMark}. The
 * leader keeps making new marks, so every copy of the lane falls behind. A copy that is behind makes none, and never catches up.
 */
final class StoreClaim {
    private static final Logger LOG = LoggerFactory.getLogger(StoreClaim.class);
    private static final byte[] KEY = "store marks".getBytes(US_ASCII);
    /** Set once a mark has reached the store, so that one without any is known to be another. */
    private static final byte[] MARKED_KEY = "store marked".getBytes(US_ASCII);

    private static final int MOST_MARKS = 16;
    private static final long MARK_GAP_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long QUIET_MARK_GAP_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final long REST_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final LaneId id;
    private final LaneState state;
    private final SegmentArchive archive;
    private final RandomGenerator tokens;
    private final BackgroundExecutor clerks;
    private List<Consumer<Boolean>> waiting = new ArrayList<>();
    private @Nullable Lane led;

    /** The entry that holds this term's latest mark. */
    private JournalIndex markedIndex = JournalIndex.NONE;

    private long checkedAtNanos;
    private long markedAtNanos;
    private boolean mustMark;
    private boolean confirmed;
    private boolean resting;
    private boolean busy;

    StoreClaim(StoredLane stored, SegmentArchive archive) {
        this.archive = archive;
        id = stored.id;
        state = stored.state;
        tokens = stored.storage.salts();
        clerks = new BackgroundExecutor(archive.maintenanceThreads(), stored.background.loop());
        archive.expectObjects(id, hasObjects());
    }

    /** For a lane that may have forgotten objects. It then changes nothing in the store until an operator takes that over. */
    static List<TableChange> toDisown(LaneState state) {
        return state.tableEntry(KEY) == null ? List.of() : List.of(TableChange.remove(KEY));
    }

    void lead(Lane lane) {
        led = lane;
        markedIndex = JournalIndex.NONE;
        confirmed = false;
    }

    /** Checks until it has succeeded. A lane with tiered records also marks its progress while it uploads nothing. */
    void tick(boolean isTiered) {
        boolean isDue = isTiered && hasUnmarkedProgress() && nowNanos() - checkedAtNanos >= QUIET_MARK_GAP_NANOS;
        if (!busy && (!confirmed || isDue)) {
            check(owned -> {});
        }
    }

    /** Whether the last check succeeded. */
    boolean isConfirmed() {
        return confirmed;
    }

    /** Asks the store afresh. After a no, the answer stays no for a moment. */
    void check(Consumer<Boolean> owned) {
        waiting.add(owned);
        startNext();
    }

    /** Also makes a new mark. No replica that lacks the delete then passes, and uploads the objects again. */
    void checkBeforeDeleting(Consumer<Boolean> owned) {
        mustMark = true;
        check(owned);
    }

    private void startNext() {
        if (busy || waiting.isEmpty()) {
            return;
        }
        busy = true;
        Round round = new Round(waiting, mustMark);
        waiting = new ArrayList<>();
        mustMark = false;
        if (resting && nowNanos() - checkedAtNanos < REST_NANOS) {
            clerks.loop().execute(() -> round.answer(false));
        } else {
            archive.expectObjects(id, hasObjects());
            clerks.call(this::read, round::decideOwnership, round::failed);
        }
    }

    /** Blocks. */
    private Reading read() throws IOException {
        SegmentArchive.Marking marking = archive.readMark(id);
        return new Reading(
                marking.latest(), marking.latest() == null && !marking.takenOver() ? archive.list(id) : null);
    }

    private long nowNanos() {
        return clerks.loop().nowNanos();
    }

    private @Nullable Lane leader() {
        return led != null && led.isOnline() ? led : null;
    }

    private boolean hasUnmarkedProgress() {
        return leader() != null && state.appliedIndex().value() > markedIndex.value();
    }

    private boolean hasObjects() {
        return state.partitions().anyMatch(partition -> partition.uploadedEndOffset() > partition.startOffset());
    }

    /** Oldest first: the mark that the store was last seen to have, and those that it may have been given since. */
    private List<StoreMark> knownMarks() {
        List<StoreMark> marks = new ArrayList<>();
        byte[] stored = state.tableEntry(KEY);
        for (ByteBuffer in = ByteBuffer.wrap(stored == null ? new byte[0] : stored); in.hasRemaining(); ) {
            marks.add(new StoreMark(in.getLong(), in.getLong()));
        }
        return marks;
    }

    private static long lastSequenceOf(List<StoreMark> marks) {
        return marks.isEmpty() ? 0 : marks.get(marks.size() - 1).sequence();
    }

    /** A store without a mark was written by an earlier version, or is the wrong one. Unless the lane has marked one, only its objects can tell. */
    private @Nullable String objectionToUnmarked(List<ObjectName> objects) {
        Set<ObjectName> stored = new HashSet<>(objects);

        if (hasObjects()
                && state.segments().stream()
                        .filter(Segment::isUploaded)
                        .noneMatch(segment -> stored.contains(segment.object().name()))) {
            return "it has none of the objects of " + id + ". Is it mounted, and is it the right one?";
        }
        for (ObjectName name : objects) {
            ObjectName.Place place = name.place();
            PartitionLog partition = place == null ? null : state.partition(place.partition());
            if (name.term() > state.term()
                    || (place != null && partition != null && place.baseOffset() >= partition.endOffset())) {
                return "%s is behind it, and has yet to write %s. Is this a copy or a backup?".formatted(id, name);
            }
        }
        return state.tableEntry(MARKED_KEY) == null
                ? null
                : "it has none of the marks of " + id + ". Is it mounted, and is it the right one?";
    }

    /** @param objects null unless the store has to be judged by them */
    private record Reading(
            @Nullable StoreMark mark, @Nullable List<ObjectName> objects) {}

    /** One question to the store, and those who wait for the answer. */
    private final class Round {
        private final List<Consumer<Boolean>> askers;
        private final boolean marksAnyway;
        private final List<StoreMark> knownBefore = knownMarks();
        private final @Nullable Lane leaderBefore = leader();

        Round(List<Consumer<Boolean>> askers, boolean marksAnyway) {
            this.askers = askers;
            this.marksAnyway = marksAnyway;
        }

        void decideOwnership(Reading reading) {
            Lane lane = leader();
            String objection = objectionTo(reading);
            if (objection != null) {
                // A follower, or a leader that has been deposed, may simply have yet to hear of the mark.
                if (lane != null && lane.equals(leaderBefore) && lane.mayAnswer()) {
                    archive.noteForeign(id, objection);
                }
                end(false);
            } else if (lane != null && !lane.equals(leaderBefore)) {
                answer(false);
            } else if (lane != null && needsMark(reading)) {
                writeNextMark(lane, reading.mark());
            } else {
                end(true);
            }
        }

        private @Nullable String objectionTo(Reading reading) {
            StoreMark mark = reading.mark();
            List<StoreMark> known = knownMarks();
            if (mark == null) {
                return reading.objects() == null ? null : objectionToUnmarked(reading.objects());
            } else if (known.contains(mark) || knownBefore.contains(mark)) {
                return null;
            }
            return mark.sequence() > lastSequenceOf(known)
                    ? id + " is behind it. Is this a copy or a backup?"
                    : id + " has diverged from it. Has a copy of this directory run, or is the store an old copy?";
        }

        private boolean needsMark(Reading reading) {
            return marksAnyway
                    || reading.mark() == null
                    || markedIndex.equals(JournalIndex.NONE)
                    || (hasUnmarkedProgress() && nowNanos() - markedAtNanos >= MARK_GAP_NANOS);
        }

        private void writeNextMark(Lane lane, @Nullable StoreMark found) {
            List<StoreMark> marks = knownMarks();
            StoreMark next = new StoreMark(lastSequenceOf(marks) + 1, tokens.nextLong());
            marks.removeIf(mark -> found != null && mark.sequence() < found.sequence());
            marks.add(next);
            if (marks.size() > MOST_MARKS) {
                marks.remove(1);
            }
            ByteBuffer value = ByteBuffer.allocate(marks.size() * 2 * Long.BYTES);
            marks.forEach(mark -> value.putLong(mark.sequence()).putLong(mark.token()));
            lane.propose(new LaneCommand.WriteTable(List.of(TableChange.put(KEY, value.array()))), outcome -> {
                JournalIndex index = state.appliedIndex();
                if (outcome == ProposalOutcome.APPLIED) {
                    clerks.run(() -> archive.writeMark(id, next), () -> markWritten(lane, index), this::failed);
                } else {
                    clerks.loop().execute(() -> end(false));
                }
            });
        }

        private void markWritten(Lane lane, JournalIndex index) {
            if (lane.equals(leader())) {
                markedIndex = index;
                markedAtNanos = nowNanos();
            }
            if (lane.equals(leader()) && state.tableEntry(MARKED_KEY) == null) {
                lane.propose(new LaneCommand.WriteTable(List.of(TableChange.put(MARKED_KEY, new byte[0]))), outcome -> {
                    markedIndex = markedIndex.equals(index) ? state.appliedIndex() : markedIndex;
                    clerks.loop().execute(() -> end(outcome == ProposalOutcome.APPLIED));
                });
            } else {
                end(lane.equals(leader()));
            }
        }

        void failed(Throwable cause) {
            if (cause instanceof ForeignStoreException) {
                archive.noteForeign(id, String.valueOf(cause.getMessage()));
            } else if (!(cause instanceof StoreUnavailableException)) {
                LOG.error("Cannot tell whether the object store belongs to {}", id, cause);
            }
            end(false);
        }

        private void end(boolean owned) {
            checkedAtNanos = nowNanos();
            confirmed = owned;
            resting = !owned;
            if (owned) {
                archive.noteForeign(id, null);
            }
            answer(owned);
        }

        void answer(boolean owned) {
            askers.forEach(asker -> asker.accept(owned));
            busy = false;
            startNext();
        }
    }
}
