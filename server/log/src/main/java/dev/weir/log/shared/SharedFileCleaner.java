package dev.weir.log.shared;

import dev.weir.log.disk.ByteRange;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.DiskSpace;
import dev.weir.log.loop.BackgroundExecutor;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives back the space of shared files. One that nothing needs is deleted. Of one that is mostly dead, the rest is first copied
 * into its segments' own files, so no batch is ever copied twice. Where space is wanted sooner, holes are punched in place of the dead batches.
 * Belongs to the lane's loop, and works in the background.
 */
public final class SharedFileCleaner {
    private static final Logger LOG = LoggerFactory.getLogger(SharedFileCleaner.class);
    private static final int SEGMENTS_COUNTED_IN_A_ROUND = 256;
    private static final int FILES_IN_A_ROUND = 64;
    /** Each round syncs every segment that it copies to, so it takes several files. */
    private static final long COPIED_IN_A_ROUND = 128 << 20;

    private static final int MOST_TICKS_HOLDING_DEAD_BYTES = 600;
    private static final int BLOCK_BYTES = 4096;
    private static final int TICKS_AFTER_A_FAILURE = 10;

    private final SharedFiles files;
    private final Disk disk;
    private final DiskSpace space;
    private final BackgroundExecutor background;
    private final Consumer<Throwable> onFatal;
    private long ticks = 1;
    private long restsUntilTick;
    private boolean running;
    private boolean eager;

    public SharedFileCleaner(
            SharedFiles files, DiskSpace space, BackgroundExecutor background, Consumer<Throwable> onFatal) {
        this.files = files;
        this.disk = files.disk;
        this.space = space;
        this.background = background;
        this.onFatal = onFatal;
    }

    public long ticks() {
        return ticks;
    }

    /** Call it about once a second. While the lane is quiet or the disk is full, it does not wait for a file to die whole. */
    public void tick(boolean quiet) {
        ticks++;
        eager = quiet || space.isRefusing();
        startRound();
    }

    private void startRound() {
        if (!running && files.hasWork() && ticks >= restsUntilTick) {
            running = true;
            Round round = new Round(ticks, eager);
            background.call(round::run, this::roundEnded, this::roundFailed);
        }
    }

    private void roundEnded(boolean more) {
        running = false;
        if (more) {
            startRound();
        }
    }

    private void roundFailed(Throwable failure) {
        running = false;
        if (failure instanceof SyncFailedException || !(failure instanceof IOException)) {
            onFatal.accept(failure);
        } else {
            LOG.warn(
                    "Cannot give back the space of deleted records in {} yet: {}", files.directory, failure.toString());
            restsUntilTick = ticks + TICKS_AFTER_A_FAILURE;
        }
    }

    private final class Round {
        private final long tick;
        private final boolean isEager;
        private final NavigableSet<Long> dead = new TreeSet<>();
        private final NavigableSet<Long> sparse = new TreeSet<>();
        /** With the live bytes of each. */
        private final NavigableMap<Long, Long> toPunch = new TreeMap<>();

        private long borrowedBytes;

        Round(long tick, boolean isEager) {
            this.tick = tick;
            this.isEager = isEager;
        }

        /** Returns whether there may be more to do at once. */
        boolean run() throws IOException {
            for (int counted = 0; files.countNext(); counted++) {
                if (counted == SEGMENTS_COUNTED_IN_A_ROUND) {
                    return true;
                }
            }
            try {
                files.review(this::consider);
                // These first, since the others may need their room.
                empty(dead);
                punch();
                empty(sparse);
            } finally {
                space.spend(borrowedBytes);
                if (hasChosen()) {
                    space.measure();
                }
            }
            return hasChosen();
        }

        private boolean hasChosen() {
            return !dead.isEmpty() || !sparse.isEmpty() || !toPunch.isEmpty();
        }

        private boolean consider(SharedFiles.Usage usage) throws IOException {
            if (usage.sizeBytes == 0) {
                Path path = SharedReader.pathOf(files.directory, usage.id);
                if (!disk.exists(path)) {
                    return false;
                } else if (disk.hasOtherName(path)) {
                    // The journal still has it, so it may yet get references, and deleting it would free nothing.
                    return true;
                }
                try (DiskFile file = disk.open(path)) {
                    usage.sizeBytes = Math.max(1, file.size());
                    usage.heldBytes = usage.sizeBytes;
                }
            }
            long ticksToWait = usage.waitsUntilTick - tick;
            boolean mayDieSoon =
                    !isEager && !usage.wanted && ticksToWait > 0 && ticksToWait < MOST_TICKS_HOLDING_DEAD_BYTES;
            boolean isMostlyDead = usage.liveBytes <= usage.sizeBytes / 2;
            boolean holdsDeadBytes = usage.heldBytes - usage.liveBytes > usage.sizeBytes / 64;
            if (usage.liveBytes <= 0) {
                if (dead.size() < FILES_IN_A_ROUND) {
                    dead.add(usage.id);
                }
            } else if (isMostlyDead
                    && ticksToWait <= 0
                    && borrowedBytes < COPIED_IN_A_ROUND
                    && sparse.size() < FILES_IN_A_ROUND
                    && space.tryBorrow(usage.liveBytes)) {
                borrowedBytes += usage.liveBytes;
                sparse.add(usage.id);
            } else if (holdsDeadBytes && !mayDieSoon && toPunch.size() < FILES_IN_A_ROUND) {
                toPunch.put(usage.id, usage.liveBytes);
            }
            return isMostlyDead || holdsDeadBytes;
        }

        private void punch() throws IOException {
            if (toPunch.isEmpty()) {
                return;
            }
            Map<Long, List<BatchReference>> live = new HashMap<>();
            for (Path data : files.referrersOf(toPunch.navigableKeySet())) {
                for (BatchReference batch : files.referencesOf(data)) {
                    if (toPunch.containsKey(batch.fileId())) {
                        live.computeIfAbsent(batch.fileId(), id -> new ArrayList<>())
                                .add(batch);
                    }
                }
            }
            // Or power loss could bring back a deleted segment without its batches.
            disk.syncDirectory(files.directory);
            for (Map.Entry<Long, Long> chosen : toPunch.entrySet()) {
                // First, so that a file system without holes is asked once for each delete, and not for ever.
                files.punched(chosen.getKey(), chosen.getValue());
                disk.punchHoles(
                        SharedReader.pathOf(files.directory, chosen.getKey()),
                        gapsBetween(live.getOrDefault(chosen.getKey(), List.of())));
            }
        }

        private static List<ByteRange> gapsBetween(List<BatchReference> batches) {
            List<ByteRange> gaps = new ArrayList<>();
            long from = 0;
            for (BatchReference batch : batches.stream()
                    .sorted(Comparator.comparingInt(BatchReference::positionInFile))
                    .toList()) {
                if (batch.positionInFile() - from >= BLOCK_BYTES) {
                    gaps.add(new ByteRange(from, batch.positionInFile() - from));
                }
                from = Math.max(from, (long) batch.positionInFile() + batch.length());
            }
            gaps.add(new ByteRange(from, Integer.MAX_VALUE));
            return gaps;
        }

        private void empty(NavigableSet<Long> ids) throws IOException {
            if (ids.isEmpty()) {
                return;
            }
            for (Path data : files.referrersOf(ids)) {
                copyOut(data, ids);
            }
            // Or power loss could bring back a deleted segment without its batches.
            disk.syncDirectory(files.directory);
            for (long id : ids) {
                disk.deleteIfExists(SharedReader.pathOf(files.directory, id));
                files.forget(id);
            }
        }

        private void copyOut(Path data, Set<Long> ids) throws IOException {
            try (DiskFile own = disk.open(data);
                    SharedReader shared = new SharedReader(disk, data)) {
                // Read first: a reference past the end is left from a crash, and an append may be taking its place.
                long size = own.size();
                List<BatchReference> batches = files.referencesOf(data).stream()
                        .filter(batch -> ids.contains(batch.fileId()) && batch.end() <= size)
                        .toList();
                for (BatchReference batch : batches) {
                    shared.copy(batch, own);
                }
                if (!batches.isEmpty()) {
                    own.sync();
                }
            } catch (NoSuchFileException deleted) {
                // It needs nothing any more.
            }
        }
    }
}
