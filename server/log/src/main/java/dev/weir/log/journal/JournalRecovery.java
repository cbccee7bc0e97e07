package dev.weir.log.journal;

import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.FileKind;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Replays a journal after its checkpoint. A file's first frame supersedes every entry from that index on in earlier
 * files, which is how a torn tail is dropped without rewriting anything. Blocks.
 */
public final class JournalRecovery {
    private static final int WINDOW_BYTES = 256 * 1024;
    private static final long NO_FRAMES = Long.MAX_VALUE;

    private final Disk disk;
    private final Path directory;
    private final List<JournalFile> files;
    private final long[] firstIndexes;
    private final JournalManifest.@Nullable Claim claim;
    private final long checkpointedIndex;
    private long nextIndex;
    private int term;
    private long endPosition;
    private JournalFrame.@Nullable Header lastFrameOfNewestFile;

    public JournalRecovery(Disk disk, Path directory, JournalIndex checkpointed, int checkpointedTerm)
            throws IOException {
        this.disk = disk;
        this.directory = directory;
        checkpointedIndex = checkpointed.value();
        nextIndex = checkpointedIndex + 1;
        term = checkpointedTerm;
        files = JournalFile.listIn(disk, directory);
        claim = JournalManifest.read(disk, directory);
        if (claim != null) {
            claim.checkAgainst(files, directory);
        }
        firstIndexes = new long[files.size()];
        for (int i = 0; i < files.size(); i++) {
            try (FrameReader reader = new FrameReader(disk, files.get(i), JournalFrame.HEADER_BYTES)) {
                if (reader.hasManifest() && claim == null) {
                    throw new DamagedFileException(JournalManifest.pathOf(directory), 0, "the file is missing");
                }
                JournalFrame.Header first = reader.headerAt(FileKind.HEADER_BYTES);
                firstIndexes[i] = first == null ? NO_FRAMES : first.index();
            }
        }
    }

    public static boolean hasFiles(Disk disk, Path directory) throws IOException {
        return !JournalFile.listIn(disk, directory).isEmpty();
    }

    /** Delivers each entry after the checkpoint, and throws if one that had been synced is unreadable. */
    public void replay(Replayer replayer) throws IOException {
        replayWithPlaces((entry, file, position) -> replayer.replay(entry));
    }

    void replayWithPlaces(PlaceReplayer replayer) throws IOException {
        int file = -1;
        for (int next = newestHoldingNextIndex(); next > file; next = newestHoldingNextIndex()) {
            file = next;
            replayFile(file, replayer);
        }
        checkThatTheRestIsATail(file);
    }

    private int newestHoldingNextIndex() {
        int file = files.size() - 1;
        while (file >= 0 && firstIndexes[file] > nextIndex) {
            file--;
        }
        return file;
    }

    private long supersededFrom(int file) {
        return Arrays.stream(firstIndexes, file + 1, files.size()).min().orElse(NO_FRAMES);
    }

    private void replayFile(int file, PlaceReplayer replayer) throws IOException {
        long superseded = supersededFrom(file);
        long position = FileKind.HEADER_BYTES;
        try (FrameReader reader = new FrameReader(disk, files.get(file), WINDOW_BYTES)) {
            JournalFrame.Header previous = null;
            while (true) {
                JournalFrame.Header header = reader.headerAt(position);
                if (header == null || header.index() >= superseded || !follows(previous, header)) {
                    break;
                }
                if (previous == null && reader.hasManifest()) {
                    checkThatItFollowsTheLastEntry(files.get(file), header);
                }
                if (header.isEntry() && header.index() == nextIndex) {
                    ByteBuffer payload = reader.payloadOf(header, position);
                    if (payload == null) {
                        break;
                    }
                    term = header.term();
                    if (claim != null && claim.syncedIndex() == nextIndex && claim.term() != term) {
                        throw new DamagedFileException(
                                files.get(file).path(),
                                position,
                                "entry %d was superseded, by a file that is unreadable or missing"
                                        .formatted(nextIndex));
                    }
                    replayer.replay(
                            new JournalEntry(new JournalIndex(nextIndex++), term, payload), files.get(file), position);
                }
                previous = header;
                position += JournalFrame.sizeFor(header.payloadBytes());
            }
            lastFrameOfNewestFile = file == files.size() - 1 ? previous : null;
            endPosition = position;
            // After kill -9 these entries may exist only in the page cache, and new ones will vouch for them.
            reader.sync();
        }
    }

    private void checkThatItFollowsTheLastEntry(JournalFile file, JournalFrame.Header first)
            throws DamagedFileException {
        if (nextIndex > checkpointedIndex + 1 && first.previousCrc() != term) {
            throw new DamagedFileException(
                    file.path(),
                    FileKind.HEADER_BYTES,
                    "it follows an entry of term %d, in a file that is unreadable or missing"
                            .formatted(first.previousCrc()));
        }
    }

    private static boolean follows(JournalFrame.@Nullable Header previous, JournalFrame.Header header) {
        return previous == null || (header.previousCrc() == previous.crc() && header.index() == indexAfter(previous));
    }

    private static long indexAfter(JournalFrame.Header frame) {
        return frame.index() + (frame.isEntry() ? 1 : 0);
    }

    private void checkThatTheRestIsATail(int lastReplayed) throws IOException {
        if (claim != null && claim.syncedIndex() >= nextIndex) {
            throw damage(lastReplayed);
        }
        for (int file = Math.max(lastReplayed, 0); file < files.size(); file++) {
            long from = file == lastReplayed ? endPosition : FileKind.HEADER_BYTES;
            try (FrameReader reader = new FrameReader(disk, files.get(file), WINDOW_BYTES)) {
                if (reader.provesSynced(nextIndex, from)) {
                    throw damage(lastReplayed);
                }
            }
        }
    }

    private DamagedFileException damage(int lastReplayed) {
        String finding =
                "entry " + nextIndex + " had been synced, but is unreadable there, or was in a file that is missing";
        if (files.isEmpty()) {
            return new DamagedFileException(directory, 0, finding);
        }
        int following = lastReplayed + 1;

        boolean atStartOfFollowing = lastReplayed < 0
                || (following < files.size() && firstIndexes[following] == NO_FRAMES && isUsed(following));
        return atStartOfFollowing
                ? new DamagedFileException(files.get(following).path(), FileKind.HEADER_BYTES, finding)
                : new DamagedFileException(files.get(lastReplayed).path(), endPosition, finding);
    }

    private boolean isUsed(int file) {
        try (FrameReader reader = new FrameReader(disk, files.get(file), WINDOW_BYTES)) {
            return reader.provesSynced(0, FileKind.HEADER_BYTES);
        } catch (IOException unreadable) {
            return true;
        }
    }

    /** Readies a file with a new salt for the next term. Call this once the whole lane has proved sound. */
    public RecoveredJournal finish(JournalLimits limits, RandomGenerator salts) throws IOException {
        JournalManifest manifest = JournalManifest.open(disk, directory, claim, nextIndex - 1, term);
        try {
            return finish(manifest, limits, salts);
        } catch (IOException failure) {
            manifest.close();
            throw failure;
        }
    }

    private RecoveredJournal finish(JournalManifest manifest, JournalLimits limits, RandomGenerator salts)
            throws IOException {
        long lastSequence = files.isEmpty() ? 0 : files.get(files.size() - 1).sequence();
        JournalFileAllocator maker = new JournalFileAllocator(disk, directory, salts, lastSequence);
        List<JournalFilePool.Filled> filled = new ArrayList<>();
        // Reusing a file needs no free space, so a node also starts on a full disk.
        JournalFile unused = null;
        for (int file = 0; file < files.size(); file++) {
            if (firstIndexes[file] > nextIndex && unused == null) {
                unused = files.get(file);
            } else {
                filled.add(new JournalFilePool.Filled(files.get(file), Math.min(nextIndex, supersededFrom(file)) - 1));
            }
        }
        try {
            JournalFileAllocator.OpenFile first = unused == null
                    ? maker.create(limits.firstFileBytes())
                    : maker.recycle(unused, limits.firstFileBytes());
            return recovered(new JournalFilePool.Start(maker, manifest, filled, first, FileKind.HEADER_BYTES), 0);
        } catch (IOException failure) {
            JournalFrame.Header last = lastFrameOfNewestFile;
            if (unused != null
                    || failure instanceof SyncFailedException
                    || last == null
                    || indexAfter(last) != nextIndex) {
                throw failure;
            }
            // With no room for a file, the new term goes on in the newest. Its checksums break the chain to any tail.
            JournalFile newest = filled.remove(filled.size() - 1).file();
            JournalFileAllocator.OpenFile reopened =
                    new JournalFileAllocator.OpenFile(newest, disk.open(newest.path()));
            return recovered(new JournalFilePool.Start(maker, manifest, filled, reopened, endPosition), last.crc());
        }
    }

    /** Makes an empty journal after a checkpoint, in a directory that has none. The manifest is replaced in one step. */
    public static void beginAfter(
            JournalIndex checkpointed, int term, Disk disk, Path directory, JournalLimits limits, RandomGenerator salts)
            throws IOException {
        JournalManifest.open(disk, directory, null, checkpointed.value(), term).close();
        JournalFilePool.Start start =
                new JournalRecovery(disk, directory, checkpointed, term).finish(limits, salts).files;
        start.manifest().close();
        start.first().handle().close();
    }

    /** Sound or not. */
    public static List<Path> filesOf(Disk disk, Path directory) throws IOException {
        return JournalFile.listIn(disk, directory).stream()
                .map(JournalFile::path)
                .toList();
    }

    private RecoveredJournal recovered(JournalFilePool.Start start, int lastCrc) {
        return new RecoveredJournal(start, nextIndex - 1, term, lastCrc);
    }

    /** Takes the entries in order. */
    public interface Replayer {
        void replay(JournalEntry entry) throws IOException;
    }

    interface PlaceReplayer {
        void replay(JournalEntry entry, JournalFile file, long position) throws IOException;
    }
}
