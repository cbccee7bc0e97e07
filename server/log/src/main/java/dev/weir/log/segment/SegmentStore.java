package dev.weir.log.segment;

import static dev.weir.log.Invariants.invariant;

import dev.weir.log.LaneId;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.DiskSpace;
import dev.weir.log.disk.FileKind;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.shared.ReferringDisk;
import dev.weir.log.shared.SharedFileCleaner;
import dev.weir.log.shared.SharedFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The segment files of one lane. Appends gather in memory, where the journal already protects them, and reach their
 * files in large writes from the background.
 */
public final class SegmentStore {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentStore.class);
    private static final int MAX_CHUNK_BYTES = 1024 * 1024;
    private static final int SCRATCH_BYTES = 128 * 1024;

    private final LaneId lane;
    private final @Nullable SegmentArchive archive;
    private final Disk disk;
    private final Path directory;
    private final FileCache files;
    private final DiskSpace space;
    private final BackgroundExecutor background;
    private final int gatherBytes;
    private final TailBuffer tail;
    private final SharedFiles shared;
    private final SharedFileCleaner cleaner;
    private final Set<Segment> gathering = new LinkedHashSet<>();
    private final Set<Segment> unsynced = new LinkedHashSet<>();
    private final List<Segment> dead = new ArrayList<>();
    private final List<Segment> doomed = new ArrayList<>();
    private final Set<String> suspectFiles = ConcurrentHashMap.newKeySet();
    private final Consumer<String> onSuspicion = this::suspect;
    private final ByteBuffer scratch = ByteBuffer.allocateDirect(SCRATCH_BYTES);
    private List<Runnable> awaitingFlush = new ArrayList<>();
    private Listener listener = Listener.NONE;
    private long promisedBytes;
    private boolean retiredSinceAsked;
    private boolean keepsFilesUntilCheckpoint;
    private boolean flushing;
    private boolean failing;
    private boolean resting;

    public SegmentStore(
            LaneId lane,
            @Nullable SegmentArchive archive,
            Disk disk,
            Path directory,
            FileCache files,
            DiskSpace space,
            BackgroundExecutor background,
            int gatherBytes) {
        this.lane = lane;
        this.archive = archive;
        this.disk = disk;
        this.directory = directory;
        this.files = files;
        this.space = space;
        this.background = background;
        this.gatherBytes = gatherBytes;
        shared = new SharedFiles(ReferringDisk.over(disk), directory);
        cleaner = new SharedFileCleaner(shared, space, background, cause -> listener.failed(cause));
        tail = new TailBuffer(Math.min(gatherBytes, MAX_CHUNK_BYTES));
    }

    public void listen(Listener newListener) {
        listener = newListener;
    }

    /** The caller appends to it at once. */
    public Segment create(Stay stay, long baseOffset, int generation) {
        return new Segment(this, new SegmentName(stay, baseOffset, generation));
    }

    public Segment restore(Stay stay, ByteBuffer checkpointed) {
        return Segment.readFrom(checkpointed, stay, this);
    }

    /** Callable from any thread. */
    public SegmentWriter rewrite(Stay stay, long baseOffset, int generation) {
        return new SegmentWriter(this, space, new SegmentName(stay, baseOffset, generation));
    }

    /** Callable from any thread. */
    public boolean hasRoomFor(long bytes) {
        return space.hasRoomFor(bytes);
    }

    /** Deletes a rewritten segment that no command names. Blocks. */
    public void discard(Stay stay, ByteBuffer record) throws IOException {
        deleteFilesOf(restore(stay, record.duplicate()));
        space.measure();
    }

    void deleteFilesOf(Segment segment) throws IOException {
        files.remove(segment.data);
        files.remove(segment.index);
    }

    /** For a lane whose recovery cannot replay the journal, and so needs every file that its checkpoint names. */
    public void keepFilesUntilCheckpoint() {
        keepsFilesUntilCheckpoint = true;
    }

    public boolean keepsFilesUntilCheckpoint() {
        return keepsFilesUntilCheckpoint;
    }

    /** For a segment that has left its partition. The command that ended it must be synced. */
    public void retire(Segment segment) {
        if (segment.isUploaded()) {
            listener.objectUnneeded(segment.object().name());
        }
        if (segment.isLocal()) {
            removeFilesOf(segment);
        }
    }

    /** The same, for one that retention or compaction has ended. */
    public void expire(Segment segment) {
        segment.expired = true;
        retire(segment);
    }

    /** For a segment whose upload is recorded. It stays in its partition, without its files. */
    public void evict(Segment segment) {
        invariant(!segment.isGathering(), "a segment would leave the disk while it is being written");
        segment.expired = true;
        segment.leaveDisk();
        removeFilesOf(segment);
    }

    /** For an uploaded segment whose files recovery found gone. */
    void forget(Segment segment) {
        gathering.remove(segment);
        unsynced.remove(segment);
        segment.leaveDisk();
    }

    private void removeFilesOf(Segment segment) {
        if (keepsFilesUntilCheckpoint) {
            doomed.add(segment);
        } else {
            deleteSoon(segment);
        }
    }

    public boolean hasDoomed() {
        return !doomed.isEmpty();
    }

    /** The segments that a checkpoint of the present state does not need, though the last one may. */
    public List<Segment> takeDoomed() {
        List<Segment> taken = List.copyOf(doomed);
        doomed.clear();
        return taken;
    }

    /** Blocks. */
    public void closeFilesOf(List<Segment> segments) {
        for (Segment segment : segments) {
            files.forget(segment.data);
            files.forget(segment.index);
        }
    }

    /** Part of a segment's file, for another replica. Blocks, and is callable from any thread. */
    public ByteBuffer readFile(String name, long position, int maxBytes) throws IOException {
        Path path = directory.resolve(name);
        if (!SegmentName.isSegmentFile(name) || !directory.equals(path.getParent())) {
            throw new NoSuchFileException(name);
        }
        try (DiskFile file = disk.open(path)) {
            ByteBuffer bytes = ByteBuffer.allocate(Math.min(maxBytes, SegmentCopy.PIECE_BYTES));
            file.read(bytes, position);
            return bytes.flip();
        }
    }

    SegmentFile fileOf(SegmentName name, FileKind kind) {
        return new SegmentFile(directory, name, kind, onSuspicion);
    }

    /** Says that a segment's file may be damaged. Callable from any thread. */
    public void suspect(String fileName) {
        suspectFiles.add(fileName);
    }

    /** It may be one of another store over the same files. */
    public void suspect(Segment segment) {
        suspect(segment.data.fileName());
    }

    /** Those of the segments that have been suspected since the last call. They are asked for only if there are any. */
    public List<Segment> takeSuspects(Supplier<List<Segment>> segments) {
        Set<String> names = Set.copyOf(suspectFiles);
        suspectFiles.removeAll(names);
        return names.isEmpty()
                ? List.of()
                : segments.get().stream()
                        .filter(segment ->
                                names.contains(segment.data.fileName()) || names.contains(segment.index.fileName()))
                        .toList();
    }

    /** Whether the segment's files are still wanted on this disk. */
    public boolean keepsFilesOf(Segment segment) {
        return segment.isLocal() && !segment.data.removed;
    }

    /** Has later reads and writes find the files by name again, in case they were deleted or replaced. Blocks. */
    public void reopenFilesOf(Segment segment) {
        files.reopen(segment.data);
        files.reopen(segment.index);
    }

    /** Runs the action once all that the segment has now is in its files. */
    public void whenWritten(Segment segment, Runnable action) {
        if (segment.isGathering()) {
            flushThen(action);
        } else {
            action.run();
        }
    }

    public void deleteSoon(Segment segment) {
        gathering.remove(segment);
        unsynced.remove(segment);
        dead.add(segment);
        retiredSinceAsked = true;
        resting = false;
    }

    /** Whether a segment was retired since the last call. */
    public boolean takeRetirements() {
        boolean any = retiredSinceAsked;
        retiredSinceAsked = false;
        return any;
    }

    /** How many segments the next checkpoint will have to sync. */
    public int unsyncedSegments() {
        return unsynced.size();
    }

    /** Takes over disk space that was promised to appends now applied. It is spent once they are written. */
    public void holdPromise(long bytes) {
        promisedBytes += bytes;
    }

    /** Whether appends should wait for the files to catch up. */
    public boolean isBehind() {
        return tail.heldBytes() > 3L * gatherBytes;
    }

    /** Whether the last flush failed. It is tried again at each tick, and after each delete. */
    public boolean isFailing() {
        return failing;
    }

    /** {@code quiet} is whether appends have paused. */
    public void tick(boolean quiet) {
        cleaner.tick(quiet);
        resting = false;
        if (promisedBytes > 0 && awaitingFlush.isEmpty() && space.isRefusing()) {
            // Promises are generous, and another lane may need what this one does not use.
            flushSoon();
        }
        flushIfDue();
    }

    /** Runs the action once everything appended so far is in its file. */
    public void flushThen(Runnable action) {
        awaitingFlush.add(action);
        flushIfDue();
    }

    /** Makes the next flush due. */
    public void flushSoon() {
        awaitingFlush.add(() -> {});
    }

    public void flushIfDue() {
        boolean due = !dead.isEmpty() || !awaitingFlush.isEmpty() || failing || hasGatheredEnough();
        if (due && !flushing && !resting) {
            List<Runnable> awaiting = awaitingFlush;
            awaitingFlush = new ArrayList<>();
            long promised = promisedBytes;
            SegmentFlush flush = plan(takeDead());
            flushing = true;
            BackgroundExecutor.Job job = () -> {
                flush.run();
                space.spend(flush.failure == null ? promised : 0);
                space.measure();
            };
            background.run(job, () -> flushEnded(flush, awaiting, promised), listener::failed);
        }
    }

    private void flushEnded(SegmentFlush flush, List<Runnable> awaiting, long promised) {
        flushing = false;
        if (absorb(flush)) {
            promisedBytes -= promised;
            awaiting.forEach(Runnable::run);
        } else {
            awaitingFlush.addAll(0, awaiting);
        }
        flushIfDue();
        listener.progressed();
    }

    boolean hasGatheredEnough() {
        return tail.heldBytes() >= gatherBytes;
    }

    List<Segment> takeDead() {
        List<Segment> taken = List.copyOf(dead);
        dead.clear();
        return taken;
    }

    SegmentFlush plan(List<Segment> toDelete) {
        List<SegmentFlush.Item> items =
                gathering.stream().map(Segment::flushItem).toList();
        return new SegmentFlush(files, shared, cleaner.ticks(), toDelete, items, tail, scratch);
    }

    /** Takes in the result of a flush, and returns whether all of it succeeded. */
    boolean absorb(SegmentFlush flush) {
        for (SegmentFlush.Item item : flush.written) {
            item.segment().flushed(item);
            if (!item.segment().isGathering()) {
                gathering.remove(item.segment());
            }
        }
        dead.addAll(flush.undeleted);
        if (flush.failure == null) {
            tail.releaseBelow(flush.endAddress);
        } else if (!failing) {
            LOG.warn("Refusing writes until segments can be written again: {}", flush.failure.getMessage());
        }
        failing = flush.failure != null;
        resting = failing;
        return !failing;
    }

    /** The segments that changed since the last call. Sync them after a {@link #flushThen}. */
    public SegmentSync takeUnsynced() {
        List<Segment> changed = List.copyOf(unsynced);
        unsynced.clear();
        return new SegmentSync(disk, directory, files, shared, changed);
    }

    void beganGathering(Segment segment) {
        gathering.add(segment);
    }

    void changed(Segment segment) {
        unsynced.add(segment);
    }

    LaneId lane() {
        return lane;
    }

    @Nullable
    SegmentArchive archive() {
        return archive;
    }

    Disk disk() {
        return disk;
    }

    Path directory() {
        return directory;
    }

    FileCache files() {
        return files;
    }

    SharedFiles shared() {
        return shared;
    }

    TailBuffer tail() {
        return tail;
    }

    /** What the store tells its lane. */
    public interface Listener {
        Listener NONE = new Listener() {
            @Override
            public void progressed() {}

            @Override
            public void objectUnneeded(ObjectName name) {}

            @Override
            public void failed(Throwable cause) {}
        };

        /** A flush has ended, well or badly. */
        void progressed();

        void objectUnneeded(ObjectName name);

        void failed(Throwable cause);
    }
}
