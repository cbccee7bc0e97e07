package dev.weir.log.journal;

import static dev.weir.log.Invariants.invariant;
import static java.util.Objects.requireNonNull;

import dev.weir.log.disk.Disk;
import dev.weir.log.loop.BackgroundExecutor;
import java.io.IOException;
import java.io.SyncFailedException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The journal of a single node. Whatever is appended while one write is under way goes into the next, so a single
 * sync covers every partition of the lane.
 */
public final class LocalJournal implements Journal, JournalSpace {
    private static final Logger LOG = LoggerFactory.getLogger(LocalJournal.class);

    private final Disk disk;
    private final BackgroundExecutor background;
    private final Listener listener;
    private final JournalFilePool files;
    private final FrameStaging staging = new FrameStaging();
    private final Runnable writeAtEndOfTurn = this::writeAtEndOfTurn;
    private final int term;
    private final RecoveredJournal recovered;

    /** Proposals whose write failed. They count as refused once a later frame has durably taken their place. */
    private final List<JournalProposal> undone = new ArrayList<>();

    private long nextIndex;
    private long syncedIndex;
    private long syncedIndexOnRecord;
    private long checkpointedIndex;
    private int lastCrc;
    private @Nullable GroupWrite write;
    private boolean writeScheduled;
    private boolean stalled;
    private boolean stopped;
    private @Nullable Runnable whenClosed;

    public LocalJournal(
            Disk disk,
            BackgroundExecutor background,
            RecoveredJournal recovered,
            JournalLimits limits,
            Listener listener) {
        this.disk = disk;
        this.background = background;
        this.listener = listener;
        files = new JournalFilePool(background.offload(), recovered.files, limits, this::fail);
        this.recovered = recovered;
        term = recovered.nextTerm();
        nextIndex = recovered.lastIndex + 1;
        lastCrc = recovered.lastCrc;
        syncedIndex = recovered.lastIndex;
        syncedIndexOnRecord = syncedIndex;
    }

    @Override
    public void append(JournalProposal proposal) {
        invariant(!stopped && whenClosed == null, "append to a stopped journal");
        staging.add(nextIndex, term, proposal);
        nextIndex++;
        if (write == null && !writeScheduled) {
            writeScheduled = true;
            background.loop().execute(writeAtEndOfTurn);
        }
    }

    private void writeAtEndOfTurn() {
        writeScheduled = false;
        writeNext();
    }

    private void writeNext() {
        if (write != null || stopped) {
            return;
        }
        if (whenClosed != null && staging.bytes() == 0) {
            if (syncedIndexOnRecord == nextIndex - 1) {
                stop();
                return;
            }
            staging.addMark(nextIndex, term, true);
        }
        if (!stalled) {
            // After a failed write, the manifest may still name the file before.
            files.release(checkpointedIndex);
        }
        if (staging.bytes() > 0) {
            FrameStaging.Group group = staging.take();
            long firstIndex = nextIndex - group.entries.size();
            JournalFilePool.Placement placement = files.place(firstIndex, group.bytes, group.needsSync);
            int previousTerm = firstIndex == recovered.lastIndex + 1 ? recovered.lastTerm : term;
            write = new GroupWrite(disk, group, placement, lastCrc, previousTerm, syncedIndex, nextIndex - 1);
            background.call(write, this::written, this::writeFailed);
        }
    }

    private void written(int crc) {
        if (stopped) {
            return;
        }
        GroupWrite done = requireNonNull(write);
        lastCrc = crc;
        syncedIndexOnRecord = done.syncedIndex();
        if (done.group().needsSync) {
            syncedIndex = done.lastIndex();
        }
        write = null;
        if (whenClosed == null) {
            // The disk starts on the next group while this one is applied.
            writeNext();
        }
        if (stalled) {
            List<JournalProposal> refused = List.copyOf(undone);
            undone.clear();
            refused.forEach(JournalProposal::refused);
            stalled = false;
        }
        commit(done.group(), done.placement());
        writeNext();
        listener.progressed();
    }

    private void commit(FrameStaging.Group group, JournalFilePool.Placement placement) {
        while (!stopped && !group.entries.isEmpty()) {
            FrameStaging.Staged staged = group.entries.remove();
            boolean shared = staged.entry().payload().remaining() >= placement.sharedBytes();
            staged.proposal()
                    .committed(staged.entry()
                            .at(
                                    shared
                                            ? placement
                                                    .target()
                                                    .file()
                                                    .placeOf(placement.position() + staged.position())
                                            : null));
        }
        staging.discard(group).forEach(JournalProposal::abandoned);
    }

    /** Takes back the failed group and all behind it, so that a delete can still use the room that is left. */
    private void writeFailed(Throwable failure) {
        if (stopped) {
            return;
        }
        if (failure instanceof SyncFailedException || !(failure instanceof IOException) || whenClosed != null) {
            fail(failure);
            return;
        }
        GroupWrite failed = requireNonNull(write);
        write = null;
        nextIndex = failed.lastIndex() + 1 - failed.group().entries.size();
        undone.addAll(staging.discard(failed.group()));
        undone.addAll(staging.discard(staging.take()));
        files.takeBack(failed.placement());
        // Part of the group may be on disk. This mark breaks the chain of checksums that leads to it.
        staging.addMark(nextIndex, term, true);
        if (!stalled) {
            LOG.warn("Refusing a write to the journal: {}", failure.getMessage());
            stalled = true;
            writeNext();
            listener.progressed();
        }
    }

    @Override
    public long uncommittedBytes() {
        return (long) staging.bytes() + (write == null ? 0 : write.group().bytes);
    }

    @Override
    public long prewrittenBytes() {
        return files.prewrittenBytes() - staging.bytes();
    }

    @Override
    public long retainedBytes() {
        return files.retainedBytes();
    }

    @Override
    public boolean canGrow() {
        return files.canGrow();
    }

    @Override
    public boolean isStalled() {
        return stalled;
    }

    @Override
    public void release(JournalIndex checkpointed) {
        checkpointedIndex = checkpointed.value();
        writeNext();
    }

    @Override
    public void tick(boolean shrink) {
        if (stopped) {
            return;
        }
        files.tick(shrink);
        // Until a later frame says that the last entry was synced, damage to it would pass for a torn tail.
        boolean needsMark = syncedIndex > syncedIndexOnRecord || files.wouldShrinkByMoving();
        if (needsMark && uncommittedBytes() == 0 && files.prewrittenBytes() >= JournalFrame.HEADER_BYTES) {
            staging.addMark(nextIndex, term, false);
        }
        writeNext();
    }

    /** Commits and syncs what was appended, and then stops. */
    public void close(Runnable done) {
        if (stopped) {
            done.run();
            return;
        }
        whenClosed = done;
        writeNext();
    }

    @Override
    public void abort() {
        if (!stopped) {
            stop();
        }
    }

    private void fail(Throwable cause) {
        if (!stopped) {
            // The lane goes offline first, so that no callback of an abandoned proposal can append another.
            listener.failed(cause);
            abort();
        }
    }

    private void stop() {
        stopped = true;
        if (write != null) {
            write.group().entries.forEach(staged -> undone.add(staged.proposal()));
        }
        undone.addAll(staging.discard(staging.take()));
        undone.forEach(JournalProposal::abandoned);
        files.close();
        if (whenClosed != null) {
            whenClosed.run();
        }
    }

    /** What the journal tells its lane. */
    public interface Listener {
        /** A group of proposals has committed, or a write has failed. */
        void progressed();

        /** The journal has stopped, and nothing more will commit. */
        void failed(Throwable cause);
    }
}
