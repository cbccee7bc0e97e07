package dev.weir.log.journal;

import dev.weir.log.disk.Checksums;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.loop.OffloadExecutor;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A journal's files as a log that can be read at any index and cut at both ends, as consensus needs. Every write is
 * synced. Safe to use from any thread, and blocks.
 */
public final class JournalLog implements AutoCloseable {
    private final Disk disk;
    private final FrameStaging staging = new FrameStaging();

    /** Held through a write, and taken before this object's monitor, which guards the fields. */
    private final Object writing = new Object();

    private final JournalFilePool files;
    private EntryPositions places;
    private long firstIndex;

    /** A reader may be on its way to an entry as it is cut, so files go only a tick after the next. */
    private long firstIndexAtLastTick;

    private long vouchedIndex;
    private int lastCrc;
    private boolean awaitingCut;
    private @Nullable Throwable syncFailure;

    /** Holds the entries after the checkpoint, which it shows to the replayer. */
    public JournalLog(Start start, JournalRecovery.Replayer replayer) throws IOException {
        disk = start.disk();
        firstIndex = start.checkpointed().value() + 1;
        EntryPositions found = new EntryPositions(firstIndex);
        JournalRecovery recovery = new JournalRecovery(disk, start.directory(), start.checkpointed(), 0);
        recovery.replayWithPlaces((entry, file, position) -> {
            found.add(file, position, entry);
            replayer.replay(entry);
        });
        places = found;
        RecoveredJournal recovered = recovery.finish(start.limits(), start.salts());
        lastCrc = recovered.lastCrc;
        vouchedIndex = recovered.lastIndex;
        files = new JournalFilePool(
                new OffloadExecutor(start.threads(), this::underLock),
                recovered.files,
                start.limits(),
                this::syncFailed);
    }

    private synchronized void underLock(Runnable task) {
        task.run();
        notifyAll();
    }

    private synchronized void syncFailed(Throwable failure) {
        syncFailure = failure;
    }

    public synchronized long firstIndex() {
        return firstIndex;
    }

    public synchronized long lastIndex() {
        return places.nextIndex() - 1;
    }

    /** 0 for an entry that is not here. */
    public synchronized int termAt(long index) {
        return places.termAt(index);
    }

    /** The size of the entries after the one and up to the other, as far as they are here. */
    public synchronized long bytesBetween(long afterIndex, long throughIndex) {
        return Math.max(0, places.bytesFrom(afterIndex + 1) - places.bytesFrom(throughIndex + 1));
    }

    /** Whether this many entries of this total size can be written without taking any more disk space. */
    public synchronized boolean hasPrewrittenRoomFor(int entries, long payloadBytes) {
        return (long) entries * (JournalFrame.HEADER_BYTES + JournalFrame.ALIGNMENT) + payloadBytes
                <= files.prewrittenBytes();
    }

    public synchronized long retainedBytes() {
        return files.retainedBytes();
    }

    /** Returns whether this very entry has been synced. If not yet, it first waits for the next write, or for the time. */
    @SuppressWarnings("WaitNotInLoop") // The caller has the loop, since it has other reasons to stop.
    public synchronized boolean awaitStored(long index, int term, long timeoutMillis) throws InterruptedException {
        if (places.termAt(index) != term) {
            wait(timeoutMillis);
        }
        return places.termAt(index) == term;
    }

    /** The entry, which is here, with its place if segments are to refer to it. */
    public synchronized JournalEntry placed(JournalEntry entry) {
        return entry.at(places.sharedPlaceOf(entry));
    }

    /** Null for an entry that is not here. */
    public @Nullable JournalEntry read(long index) throws IOException {
        EntryPositions.Place place;
        synchronized (this) {
            place = places.placeOf(index);
        }
        if (place == null) {
            return null;
        }
        try (DiskFile file = disk.open(place.file().path())) {
            ByteBuffer bytes = ByteBuffer.allocate(JournalFrame.HEADER_BYTES);
            file.read(bytes, place.position());
            JournalFrame.Header header =
                    JournalFrame.header(bytes, 0, place.file().salt());
            if (header != null && header.index() == index) {
                ByteBuffer payload = ByteBuffer.allocate(header.payloadBytes());
                file.read(payload, place.position() + JournalFrame.HEADER_BYTES);
                if (Checksums.of(payload.clear(), 0, payload.limit()) == header.payloadCrc()) {
                    return new JournalEntry(new JournalIndex(index), header.term(), payload);
                }
            }
        }
        throw new DamagedFileException(place.file().path(), place.position(), "entry " + index + " is unreadable");
    }

    /** After a failure, the log may be neither written nor trusted until it is opened again. */
    public void append(List<JournalEntry> entries) throws IOException {
        synchronized (writing) {
            entries.forEach(staging::add);
            JournalFilePool.Placement placement = write(entries.get(0).index().value(), entries.size(), false);
            synchronized (this) {
                long position = placement.position();
                for (JournalEntry entry : entries) {
                    places.add(placement.target().file(), position, entry);
                    position += JournalFrame.sizeFor(entry.payload().remaining());
                }
                places.shareLastRun(placement.sharedBytes());
                notifyAll();
            }
        }
    }

    /** Drops this entry and all after it. */
    public void cutFrom(long index) throws IOException {
        synchronized (writing) {
            voidOnDiskFrom(index);
            synchronized (this) {
                places.dropFrom(index);
            }
            awaitingCut = false;
        }
    }

    /** Sees to it that no restart finds the entries from this one on. A cut must follow before the next append. */
    public void voidOnDiskFrom(long index) throws IOException {
        synchronized (writing) {
            staging.addMark(index, 0, true);
            write(index, 0, true);
            awaitingCut = true;
        }
    }

    /** Drops the entries before this one, which a checkpoint must cover. */
    public void cutBelow(long index) throws IOException {
        synchronized (writing) {
            if (index > lastIndex() + 1) {
                restartAt(index);
            }
            synchronized (this) {
                firstIndex = index;
            }
        }
    }

    /** Drops every entry. A checkpoint must cover those before this one, which comes next. */
    public void restartAt(long index) throws IOException {
        synchronized (writing) {
            voidOnDiskFrom(index);
            synchronized (this) {
                places = new EntryPositions(index);
                firstIndex = index;
            }
            awaitingCut = false;
        }
    }

    /** Writes what is staged. The first frame of a new file supersedes every entry from its index on. */
    private JournalFilePool.Placement write(long index, int entries, boolean inNewFile) throws IOException {
        FrameStaging.Group group = staging.take();
        try {
            JournalFilePool.Placement placement = place(index, group, inNewFile);
            lastCrc = new GroupWrite(disk, group, placement, lastCrc, termAt(index - 1), index - 1, index - 1 + entries)
                    .call();
            vouchedIndex = index - 1;
            return placement;
        } finally {
            staging.discard(group);
        }
    }

    private synchronized JournalFilePool.Placement place(long index, FrameStaging.Group group, boolean inNewFile)
            throws IOException {
        while (inNewFile && syncFailure == null && !files.hasSpare()) {
            files.tick(false);
            try {
                if (!files.hasSpare()) {
                    wait();
                }
            } catch (InterruptedException interrupted) {
                throw new InterruptedIOException("interrupted while waiting for a journal file");
            }
            if (!files.canGrow()) {
                throw new IOException("the disk has no room for a journal file");
            }
        }
        if (syncFailure != null) {
            throw new IOException("the journal could not be synced", syncFailure);
        }
        if (inNewFile) {
            files.moveOn(index);
        }
        JournalFilePool.Placement placement = files.place(index, group.bytes, group.needsSync);
        files.prepareNextFile();
        return placement;
    }

    /** Upkeep, about once a second. With {@code shrink}, gives disk space back instead of keeping it for reuse. */
    public void tick(boolean shrink) throws IOException {
        synchronized (writing) {
            boolean needsMark;
            long nextIndex;
            synchronized (this) {
                places.dropBelow(firstIndexAtLastTick);
                files.release(firstIndexAtLastTick - 1);
                firstIndexAtLastTick = firstIndex;
                files.tick(shrink);
                nextIndex = places.nextIndex();
                // Until a later frame says that the last entry was synced, damage to it would pass for a torn tail.
                needsMark = vouchedIndex < nextIndex - 1 || files.wouldShrinkByMoving();
            }
            if (needsMark && !awaitingCut) {
                staging.addMark(nextIndex, 0, false);
                write(nextIndex, 0, false);
            }
        }
    }

    @Override
    public void close() {
        synchronized (writing) {
            synchronized (this) {
                files.close();
            }
        }
    }

    /** What a log is opened from. */
    public record Start(
            Disk disk,
            Path directory,
            JournalIndex checkpointed,
            JournalLimits limits,
            RandomGenerator salts,
            Executor threads) {}
}
