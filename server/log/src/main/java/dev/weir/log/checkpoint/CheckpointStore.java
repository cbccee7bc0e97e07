package dev.weir.log.checkpoint;

import static dev.weir.log.Invariants.invariant;

import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DryRunDisk;
import dev.weir.log.disk.FileKind;
import dev.weir.log.disk.SealedFile;
import dev.weir.log.journal.JournalIndex;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The checkpoint files of one lane. Each is written atomically, so a bad one is always damage, and twice, since
 * nothing else says what a lane holds. The loop hands over
 * only what changed; merging the chain into a complete file happens here. Blocks.
 */
public final class CheckpointStore {
    private static final Logger LOG = LoggerFactory.getLogger(CheckpointStore.class);
    private static final String SUFFIX = ".checkpoint";
    private static final String COPY_SUFFIX = ".copy";
    private static final Pattern NAME = Pattern.compile("\\p{XDigit}{16}\\" + SUFFIX + "(\\" + COPY_SUFFIX + ")?");
    private static final int MAX_CHAIN_LENGTH = 16;
    private static final long COMPLETE = 0;

    private final Disk disk;
    private final Path directory;
    private final Runnable onMended;
    /** Oldest first, starting with the complete file. */
    private final Deque<Link> chain = new ArrayDeque<>();

    private final Map<Path, IOException> mended = new LinkedHashMap<>();

    public CheckpointStore(Disk disk, Path directory) {
        this(disk, directory, () -> {});
    }

    /** The action runs whenever one of a file's two copies is repaired from the other. */
    public CheckpointStore(Disk disk, Path directory, Runnable onMended) {
        this.onMended = onMended;
        this.disk = disk;
        this.directory = directory;
    }

    /** Returns the records of the newest checkpoint, which are none if there is no checkpoint. */
    public synchronized CheckpointChanges load() throws IOException {
        return load(storedIndexes().stream().findFirst().orElse(COMPLETE));
    }

    /** The same, of the newest checkpoint that is sound together with all that it builds on. */
    public synchronized CheckpointChanges loadNewestSound() throws IOException {
        for (long index : storedIndexes()) {
            try {
                return load(index);
            } catch (DamagedFileException damaged) {
                chain.clear();
            }
        }
        return new CheckpointChanges();
    }

    /** Of every file, sound or not, newest first. */
    public List<Long> storedIndexes() throws IOException {
        return disk.list(directory).keySet().stream()
                .filter(name -> NAME.matcher(name).matches())
                .map(name -> HexFormat.fromHexDigitsToLong(name, 0, 16))
                .distinct()
                .sorted(Comparator.reverseOrder())
                .toList();
    }

    private CheckpointChanges load(long newest) throws IOException {
        long index = newest;
        Deque<ByteBuffer> bodies = new ArrayDeque<>();
        while (index != COMPLETE) {
            ByteBuffer body = read(index);
            chain.addFirst(new Link(index, body.limit()));
            bodies.addFirst(body);
            index = body.getLong();
        }
        CheckpointChanges records = new CheckpointChanges();
        bodies.forEach(records::readFrom);
        if (!chain.isEmpty()) {
            // After kill -9 the newest file's name may not be durable yet, and the journal will be trimmed by it.
            disk.syncDirectory(directory);
        }
        return records;
    }

    /** The journal entry that the newest checkpoint includes. */
    public synchronized JournalIndex index() {
        return chain.isEmpty()
                ? JournalIndex.NONE
                : new JournalIndex(chain.getLast().index());
    }

    /** Durably stores the state as of the index, given how it differs from the newest checkpoint. */
    public synchronized void save(JournalIndex index, CheckpointChanges changes) throws IOException {
        invariant(index.value() >= index().value(), "a checkpoint goes backwards");
        // Compaction may change the state without an entry, and then the new file takes the name of the last.
        if (chain.isEmpty() || index.equals(index()) || shouldMerge(changes.sizeInBytes())) {
            CheckpointChanges all = readWhole().records();
            all.addAll(changes);
            all.dropRemovals();
            replaceWith(index, all);
        } else {
            chain.add(write(index.value(), index().value(), changes));
        }
    }

    /** Durably stores a state that owes nothing to the checkpoints before it. */
    public synchronized void replaceWith(JournalIndex index, CheckpointChanges all) throws IOException {
        Link complete = write(index.value(), COMPLETE, all);
        chain.clear();
        chain.add(complete);
        try {
            deleteAllBut(complete);
        } catch (IOException failure) {
            LOG.warn("Old checkpoints stay until the next merge: {}", failure.toString());
        }
    }

    public synchronized CheckpointChain readWhole() throws IOException {
        CheckpointChanges all = new CheckpointChanges();
        for (Link link : chain) {
            ByteBuffer body = read(link.index());
            all.readFrom(body.position(body.position() + Long.BYTES));
        }
        all.dropRemovals();
        return new CheckpointChain(index(), all);
    }

    /** Mends each file of the chain and its copy from the other, and throws if both are damaged. */
    public synchronized void verify() throws IOException {
        for (Link link : chain) {
            read(link.index());
            Path copy = copyOf(pathOf(link.index()));
            try {
                read(copy, link.index());
            } catch (DamagedFileException damage) {
                // A crash, a full disk or an earlier release may have left none.
                if (disk.list(directory).containsKey(copy.getFileName().toString())) {
                    noteMended(copy, damage);
                }
                copyIfRoom(pathOf(link.index()), copy);
            }
        }
    }

    /** The damage that has been found in one of a file's two copies. */
    public synchronized List<IOException> mendedDamage() {
        return List.copyOf(mended.values());
    }

    private void noteMended(Path file, DamagedFileException damage) {
        mended.put(file, damage);
        onMended.run();
        if (!(disk instanceof DryRunDisk)) {
            LOG.warn("Repairing from its twin: {}", damage.getMessage());
        }
    }

    private void copyIfRoom(Path from, Path to) throws SyncFailedException {
        try {
            disk.writeAtomically(to, disk.readAll(from));
        } catch (SyncFailedException failure) {
            throw failure;
        } catch (IOException full) {
            LOG.debug("{} has no twin until the scrubber's next pass", from, full);
        }
    }

    private static Path copyOf(Path file) {
        return file.resolveSibling(file.getFileName() + COPY_SUFFIX);
    }

    private boolean shouldMerge(int newBytes) {
        long changedBytes = chain.stream().skip(1).mapToLong(Link::bytes).sum() + newBytes;
        return chain.size() >= MAX_CHAIN_LENGTH
                || changedBytes >= chain.getFirst().bytes();
    }

    private Link write(long index, long previousIndex, CheckpointChanges changes) throws IOException {
        int bytes = 2 * Long.BYTES + changes.sizeInBytes();
        // One of the same name must not stand in for this one.
        disk.deleteIfExists(copyOf(pathOf(index)));
        SealedFile.write(
                disk,
                pathOf(index),
                FileKind.CHECKPOINT,
                bytes,
                body -> changes.writeTo(body.putLong(index).putLong(previousIndex)));
        copyIfRoom(pathOf(index), copyOf(pathOf(index)));
        return new Link(index, bytes);
    }

    /** Returns the body, positioned at the index of the checkpoint that it builds on. */
    private ByteBuffer read(long index) throws IOException {
        Path path = pathOf(index);
        try {
            return read(path, index);
        } catch (DamagedFileException damage) {
            ByteBuffer body;
            try {
                body = read(copyOf(path), index);
            } catch (DamagedFileException both) {
                throw damage;
            }
            noteMended(path, damage);
            copyIfRoom(copyOf(path), path);
            return body;
        }
    }

    private ByteBuffer read(Path path, long index) throws IOException {
        ByteBuffer body;
        try {
            body = SealedFile.read(disk, path, FileKind.CHECKPOINT);
        } catch (NoSuchFileException missing) {
            throw new DamagedFileException(path, 0, "the file is missing, and the lane's state builds on it");
        }
        if (body.getLong() != index) {
            throw new DamagedFileException(path, FileKind.HEADER_BYTES, "it holds another checkpoint than it names");
        }
        return body;
    }

    private void deleteAllBut(Link keep) throws IOException {
        for (String name : disk.list(directory).keySet()) {
            Path path = directory.resolve(name);
            if (name.contains(SUFFIX)
                    && !path.equals(pathOf(keep.index()))
                    && !path.equals(copyOf(pathOf(keep.index())))) {
                disk.deleteIfExists(path);
            }
        }
    }

    private Path pathOf(long index) {
        return directory.resolve(HexFormat.of().toHexDigits(index) + SUFFIX);
    }

    /** The newest checkpoint with those that it builds on. */
    public record CheckpointChain(JournalIndex index, CheckpointChanges records) {}

    private record Link(long index, int bytes) {}
}
