package dev.weir.log.journal;

import static java.util.Objects.requireNonNull;

import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.FileKind;
import dev.weir.log.journal.JournalFileAllocator.OpenFile;
import dev.weir.log.loop.OffloadExecutor;
import java.io.Closeable;
import java.io.SyncFailedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A journal's files: the one being written, the filled ones that await a checkpoint, the free ones, and the next. */
final class JournalFilePool {
    private static final Logger LOG = LoggerFactory.getLogger(JournalFilePool.class);

    private final OffloadExecutor background;
    private final JournalFileAllocator maker;
    private final JournalManifest manifest;
    private final JournalLimits limits;
    private final Consumer<Throwable> onSyncFailure;
    private final Deque<Filled> filled;
    private final Deque<JournalFile> free = new ArrayDeque<>();
    private final List<JournalFile> unsynced = new ArrayList<>();
    private OpenFile current;
    private long position;

    /** How much the files in use have grown while others lay free, which are then no longer needed. */
    private long outgrownBytes;

    private @Nullable OpenFile spare;
    private @Nullable DiskFile retired;
    /** Of the last few groups. */
    private long averageGroupBytes;

    private boolean busy;
    private boolean lastUpkeepFailed;
    private boolean resting;
    private boolean shrinking;
    private boolean closed;

    JournalFilePool(OffloadExecutor background, Start start, JournalLimits limits, Consumer<Throwable> onSyncFailure) {
        this.background = background;
        this.maker = start.maker();
        this.manifest = start.manifest();
        this.filled = new ArrayDeque<>(start.filled());
        this.current = start.first();
        this.position = start.position();
        this.limits = limits;
        this.onSyncFailure = onSyncFailure;
    }

    long prewrittenBytes() {
        long inCurrent = Math.max(0, current.file().sizeBytes() - position);
        return spare == null ? inCurrent : inCurrent + spare.file().sizeBytes();
    }

    long retainedBytes() {
        return position
                + filled.stream().mapToLong(file -> file.file().sizeBytes()).sum();
    }

    boolean canGrow() {
        return spare != null || !lastUpkeepFailed;
    }

    /** Chooses where a group goes. With no spare ready the current file grows, which is slower but never waits. */
    Placement place(long firstIndex, int bytes, boolean sync) {
        averageGroupBytes += (bytes - averageGroupBytes) / 8;
        if (spare != null && (wouldShrinkByMoving() || isFullFor(bytes))) {
            moveOn(firstIndex);
        }
        Placement placement = new Placement(
                manifest,
                current,
                position,
                retired,
                sync ? List.copyOf(unsynced) : List.of(),
                isHeavy() && position < 1 << 30 ? limits.sharedBatchBytes() : Integer.MAX_VALUE);
        position += bytes;
        retired = null;
        if (sync) {
            unsynced.clear();
        }
        return placement;
    }

    boolean hasSpare() {
        return spare != null;
    }

    /** Makes the spare file the current one, for the frames from this index on. A {@link #place} must follow. */
    void moveOn(long firstIndex) {
        retired = current.handle();
        JournalFile done = current.file().grownTo(position);
        outgrownBytes =
                Math.min(outgrownBytes + done.sizeBytes() - current.file().sizeBytes(), freeBytes());
        filled.add(new Filled(done, firstIndex - 1));
        unsynced.add(done);
        current = requireNonNull(spare);
        spare = null;
        position = FileKind.HEADER_BYTES;
    }

    /** The write failed, so the next one takes its place. */
    void takeBack(Placement failed) {
        position = failed.position();
        // On a full disk the file cannot grow, and a delete needs the spare.
        averageGroupBytes = 0;
        unsynced.addAll(failed.alsoSync());
    }

    private boolean isHeavy() {
        return !shrinking && averageGroupBytes >= limits.largeWriteBytes() / 2;
    }

    private boolean isFullFor(int bytes) {
        boolean mayGrow = (bytes >= limits.largeWriteBytes() || isHeavy()) && position < limits.maxFileBytes();
        // A file without frames would leave recovery no first index.
        return position > FileKind.HEADER_BYTES
                && position + bytes > current.file().sizeBytes()
                && !mayGrow;
    }

    /** Whether the next write should move from a large file to a small one, so that the large one can go. */
    boolean wouldShrinkByMoving() {
        return shrinking
                && spare != null
                && !isLarge(spare.file())
                && position > FileKind.HEADER_BYTES
                && isLarge(current.file().grownTo(position));
    }

    private boolean isLarge(JournalFile file) {
        return file.sizeBytes() > 2L * limits.freshFileBytes();
    }

    /** Call this only while no write is under way, since a write may be syncing the files that this frees. */
    void release(long checkpointedIndex) {
        while (!filled.isEmpty() && filled.peek().lastIndex() <= checkpointedIndex) {
            JournalFile file = filled.remove().file();
            unsynced.remove(file);
            free.add(file);
        }
        prepareNextFile();
    }

    void tick(boolean shrink) {
        resting = false;
        shrinking = shrink;
        prepareNextFile();
    }

    /** Starts the next piece of upkeep, if there is one. */
    void prepareNextFile() {
        if (busy || resting || closed) {
            return;
        }
        if (spare == null) {
            JournalFile old = shrinking && !free.isEmpty() && isLarge(free.peek()) ? null : free.poll();
            // Under heavy traffic a file is written once and grows, so its zeros would only be a second write.
            int newBytes = limits.freshFileBytes() / (isHeavy() ? 4 : 1);
            if (old == null) {
                prepareSpare(() -> maker.create(newBytes));
            } else {
                busy = true;
                background.call(
                        () -> maker.recycle(old, newBytes), this::spareReady, failure -> retryLater(old, failure));
            }
        } else if (!free.isEmpty() && (shrinking || hasSurplus())) {
            JournalFile surplus = free.remove();
            outgrownBytes = Math.max(0, outgrownBytes - surplus.sizeBytes());
            busy = true;
            background.run(() -> maker.delete(surplus), this::upkeepDone, failure -> retryLater(surplus, failure));
        } else if (shrinking && isLarge(spare.file())) {
            prepareSpare(() -> maker.create(limits.freshFileBytes()));
        }
    }

    /** Files take turns, so without this every small one would grow in its turn, and the journal outgrow the page cache. */
    private boolean hasSurplus() {
        return free.element().sizeBytes() <= outgrownBytes || freeBytes() > limits.maxPooledBytes();
    }

    private long freeBytes() {
        return free.stream().mapToLong(JournalFile::sizeBytes).sum();
    }

    private void prepareSpare(Callable<OpenFile> job) {
        busy = true;
        background.call(job, this::spareReady, this::upkeepFailed);
    }

    private void spareReady(OpenFile ready) {
        if (spare != null) {
            closeLater(spare.handle());
            free.add(spare.file());
        }
        spare = ready;
        if (closed) {
            closeLater(ready.handle());
        }
        upkeepDone();
    }

    private void upkeepDone() {
        lastUpkeepFailed = false;
        busy = false;
        prepareNextFile();
    }

    /** A free file that could not be renamed or deleted is tried again, unless that did happen after all. */
    private void retryLater(JournalFile file, Throwable failure) {
        if (!(failure instanceof NoSuchFileException)) {
            free.addFirst(file);
        }
        shrinking = false;
        upkeepFailed(failure);
    }

    private void upkeepFailed(Throwable failure) {
        busy = false;
        if (failure instanceof SyncFailedException) {
            onSyncFailure.accept(failure);
        } else if (shrinking && spare == null && !free.isEmpty()) {
            // There is no room for a small file, so a large one will have to do.
            shrinking = false;
            prepareNextFile();
        } else {
            LOG.debug("Journal upkeep failed, and will be tried again", failure);
            lastUpkeepFailed = true;
            resting = true;
        }
    }

    void close() {
        closed = true;
        closeLater(manifest);
        closeLater(current.handle());
        if (spare != null) {
            closeLater(spare.handle());
            spare = null;
        }
    }

    private void closeLater(Closeable handle) {
        background.run(handle::close, () -> {}, failure -> LOG.warn("Cannot close a journal file", failure));
    }

    /** A file that takes no more frames, and the last entry that counts in it. */
    record Filled(JournalFile file, long lastIndex) {}

    /** The files as recovery left them. */
    record Start(
            JournalFileAllocator maker, JournalManifest manifest, List<Filled> filled, OpenFile first, long position) {}

    /** Where to write a group, which file to close first, and which earlier ones to sync.
     *
     * @param sharedBytes segments are to refer to payloads of at least this size
     */
    record Placement(
            JournalManifest manifest,
            OpenFile target,
            long position,
            @Nullable DiskFile retired,
            List<JournalFile> alsoSync,
            int sharedBytes) {}
}
