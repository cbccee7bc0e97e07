package dev.weir.log.journal;

import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.FileKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.random.RandomGenerator;

/** Makes a file ready to take frames, by pre-writing a new one or renaming an old one. Blocks. */
final class JournalFileAllocator {
    private static final int ZEROS_BYTES = 64 * 1024;

    private final Disk disk;
    private final Path directory;
    private final RandomGenerator salts;
    private long lastSequence;

    JournalFileAllocator(Disk disk, Path directory, RandomGenerator salts, long lastSequence) {
        this.disk = disk;
        this.directory = directory;
        this.salts = salts;
        this.lastSequence = lastSequence;
    }

    /** Syncing a file that was already written to its full length changes no metadata, and is several times faster. */
    OpenFile create(int sizeBytes) throws IOException {
        Path unfinished = directory.resolve("new.tmp");
        try (DiskFile file = disk.openOrCreate(unfinished)) {
            file.truncate(0);
            file.write(FileKind.JOURNAL.header(), 0);
            ByteBuffer zeros = ByteBuffer.allocate(ZEROS_BYTES);
            for (int at = FileKind.HEADER_BYTES; at < sizeBytes; at += zeros.limit()) {
                file.write(zeros.clear().limit(Math.min(ZEROS_BYTES - at % ZEROS_BYTES, sizeBytes - at)), at);
            }
            file.sync();
        } catch (IOException failure) {
            disk.deleteIfExists(unfinished);
            throw failure;
        }
        return renameIntoJournal(unfinished, sizeBytes);
    }

    /** A file that segments refer to is left to them, and a new one of this size takes its place. */
    OpenFile recycle(JournalFile old, int sizeBytes) throws IOException {
        if (disk.hasOtherName(old.path())) {
            delete(old);
            return create(sizeBytes);
        }
        try (DiskFile file = disk.open(old.path())) {
            file.write(FileKind.JOURNAL.header(), 0);
            // The manifest will vouch for its length, and a checkpoint may have freed it before it was ever synced.
            file.sync();
        }
        return renameIntoJournal(old.path(), old.sizeBytes());
    }

    /** Durably, since files must go oldest first: a later one may be what supersedes an earlier one's tail. */
    void delete(JournalFile old) throws IOException {
        disk.deleteIfExists(old.path());
        disk.syncDirectory(directory);
    }

    private OpenFile renameIntoJournal(Path from, long sizeBytes) throws IOException {
        JournalFile file = JournalFile.named(directory, ++lastSequence, salts.nextLong(), sizeBytes);
        disk.rename(from, file.path());
        disk.syncDirectory(directory);
        return new OpenFile(file, disk.open(file.path()));
    }

    record OpenFile(JournalFile file, DiskFile handle) {}
}
