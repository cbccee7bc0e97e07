package dev.weir.log.shared;

import static java.util.Objects.requireNonNull;

import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.FilePlace;
import dev.weir.log.loop.BackgroundExecutor;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One lane's shared files, and how much of each its segments still need. The counts only say which files are worth
 * emptying. What a {@link SharedFileCleaner} copies is read from the references themselves. Safe to use from any thread but a loop.
 */
public final class SharedFiles {
    private static final Logger LOG = LoggerFactory.getLogger(SharedFiles.class);

    /** What is known of one shared file. */
    static final class Usage {
        final long id;
        long liveBytes;
        /** Zero for as long as the journal has the file too. */
        long sizeBytes;
        /** What was live when its dead parts were last punched out, and until then its size. */
        long heldBytes;
        /** More of it is likely to die until this tick. */
        long waitsUntilTick;
        /** Somebody has deleted records in it, and expects their space back. */
        boolean wanted;

        Usage(long id) {
            this.id = id;
        }
    }

    /** The lowest and the highest of the files that a segment refers to. */
    private record Span(long lowestId, long highestId) {
        Span with(Span other) {
            return new Span(Math.min(lowestId, other.lowestId), Math.max(highestId, other.highestId));
        }
    }

    final Disk disk;
    final Path directory;
    private final Map<Long, Usage> usages = new HashMap<>();
    private final Map<Path, Span> referrers = new HashMap<>();
    /** The segments from before this start whose references have not been counted yet. */
    private final Set<Path> uncounted = new LinkedHashSet<>();

    private final NavigableMap<Long, Usage> changed = new TreeMap<>();
    /** Only these are known to be the journal's own files. In a copied directory each name has a file to itself. */
    private final Set<Long> linked = new HashSet<>();

    private final Set<Long> unsynced = new TreeSet<>();
    private volatile boolean hasWork;
    private boolean warned;

    public SharedFiles(ReferringDisk disk, Path directory) {
        this.disk = disk.plain();
        this.directory = directory;
    }

    /** Takes the names that were in the directory at the start. */
    public synchronized void found(Collection<String> fileNames) {
        for (String name : new TreeSet<>(fileNames)) {
            Long id = SharedReader.idOf(name);
            Path data = ReferenceFile.dataOf(directory.resolve(name));
            if (id != null) {
                add(id);
            } else if (data != null) {
                uncounted.add(data);
                hasWork = true;
            }
        }
    }

    private void add(long id) {
        changed.put(id, usages.computeIfAbsent(id, Usage::new));
        hasWork = true;
    }

    /** Gives a journal file its second name. False if the file system will not, and its batches must be copied. */
    public synchronized boolean share(FilePlace place) {
        if (!linked.contains(place.fileId())) {
            Path name = SharedReader.pathOf(directory, place.fileId());
            try {
                if (disk.exists(name)) {
                    return false;
                }
                disk.link(place.file(), name);
            } catch (IOException failure) {
                if (!warned) {
                    LOG.info(
                            "Large batches are written twice, since {} cannot be linked: {}",
                            place.file(),
                            failure.toString());
                }
                warned = true;
                return false;
            }
            linked.add(place.fileId());
            add(place.fileId());
        }
        unsynced.add(place.fileId());
        return true;
    }

    /** Adds references to a segment. The job writes the batches between them, and the file then gets its size. */
    public void refer(Path data, List<BatchReference> batches, BackgroundExecutor.Job between, long size)
            throws IOException {
        try (ReferenceFile references = ReferenceFile.openOrCreate(disk, data)) {
            between.run();
            synchronized (this) {
                countOnce(data);
                references.append(batches);
                count(data, batches);
            }
        }
        try {
            disk.extend(data, size);
        } catch (NoSuchFileException missing) {
            // That is damage to one segment, which the next checkpoint finds, and must not stop the lane's writes.
        }
    }

    /**
     * Deletes a segment's file, and takes its references off the counts.
     *
     * @param waitsUntilTick until when its neighbours may follow it
     * @param wanted whether somebody has deleted it, as against its having expired
     */
    public void delete(Path data, long waitsUntilTick, boolean wanted, BackgroundExecutor.Job deletion)
            throws IOException {
        List<BatchReference> batches;
        synchronized (this) {
            countOnce(data);
            batches = referrers.containsKey(data) ? referencesOf(data) : List.of();
        }
        deletion.run();
        synchronized (this) {
            referrers.remove(data);
            for (BatchReference batch : batches) {
                Usage usage = usages.get(batch.fileId());
                if (usage != null) {
                    usage.liveBytes -= batch.length();
                    usage.waitsUntilTick = Math.max(usage.waitsUntilTick, waitsUntilTick);
                    usage.wanted |= wanted;
                    add(usage.id);
                }
            }
        }
    }

    /** With write caching, the journal may not have synced what a checkpoint is about to vouch for. */
    public void sync() throws IOException {
        List<Long> ids;
        synchronized (this) {
            ids = List.copyOf(unsynced);
            unsynced.clear();
        }
        try {
            for (long id : ids) {
                try (DiskFile file = disk.open(SharedReader.pathOf(directory, id))) {
                    file.sync();
                } catch (NoSuchFileException emptied) {
                    // What was needed of it is synced elsewhere.
                }
            }
        } catch (IOException failure) {
            synchronized (this) {
                unsynced.addAll(ids);
            }
            throw failure;
        }
    }

    /** Does not block. */
    boolean hasWork() {
        return hasWork;
    }

    /** Counts one more segment from before this start. False if there was none. */
    synchronized boolean countNext() throws IOException {
        if (uncounted.isEmpty()) {
            return false;
        }
        countOnce(uncounted.iterator().next());
        return true;
    }

    private void countOnce(Path data) throws IOException {
        if (uncounted.contains(data)) {
            if (disk.exists(data)) {
                count(data, referencesOf(data));
            } else {
                disk.deleteIfExists(ReferenceFile.pathFor(data));
            }
            uncounted.remove(data);
        }
    }

    private void count(Path data, List<BatchReference> batches) {
        for (BatchReference batch : batches) {
            referrers.merge(data, new Span(batch.fileId(), batch.fileId()), Span::with);
            Usage usage = usages.get(batch.fileId());
            if (usage != null) {
                usage.liveBytes += batch.length();
            }
        }
    }

    List<BatchReference> referencesOf(Path data) throws IOException {
        try (ReferenceFile references = ReferenceFile.open(disk, data)) {
            return references.within(0, Long.MAX_VALUE);
        } catch (NoSuchFileException gone) {
            return List.of();
        }
    }

    /** Shows the chooser the files that have changed, oldest first. One that it returns false for is left alone until it changes again. */
    synchronized void review(Chooser chooser) throws IOException {
        for (Iterator<Usage> next = changed.values().iterator(); next.hasNext(); ) {
            if (!chooser.consider(next.next())) {
                next.remove();
            }
        }
        hasWork = !changed.isEmpty();
    }

    interface Chooser {
        boolean consider(Usage usage) throws IOException;
    }

    /** Every segment that may refer to one of the files. */
    synchronized List<Path> referrersOf(NavigableSet<Long> ids) {
        return referrers.entrySet().stream()
                .filter(entry -> !ids.subSet(
                                entry.getValue().lowestId(),
                                true,
                                entry.getValue().highestId(),
                                true)
                        .isEmpty())
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    /** The file was down to these bytes when it was chosen. */
    synchronized void punched(long id, long heldBytes) {
        Usage usage = requireNonNull(usages.get(id));
        usage.heldBytes = heldBytes;
        usage.wanted &= usage.liveBytes < heldBytes;
    }

    synchronized void forget(long id) {
        usages.remove(id);
        changed.remove(id);
        linked.remove(id);
    }
}
