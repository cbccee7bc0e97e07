package dev.weir.log.journal;

import static java.util.Objects.requireNonNull;

import dev.weir.log.disk.Checksums;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.DirectMemory;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.FileKind;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says, from outside the journal's files, which of them is being written and how far the journal is synced. Without
 * it, a newest file that is cut or missing would look like a torn tail. It is rewritten in place, in two slots by
 * turns, so it needs no free space and a torn write leaves the claim before. Serves one thread at a time, and blocks.
 */
final class JournalManifest implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(JournalManifest.class);
    private static final int SLOT_BYTES = 512;
    private static final int CRC_AT = FileKind.HEADER_BYTES + 6 * Long.BYTES;

    private final DiskFile file;
    private final ByteBuffer slot = DirectMemory.allocate(CRC_AT + Integer.BYTES);
    private Claim claim;

    private JournalManifest(DiskFile file, Claim claim) {
        this.file = file;
        this.claim = claim;
    }

    /** It lies beside the journal's directory, so as to outlast the loss of that. */
    static Path pathOf(Path journal) {
        return journal.resolveSibling(journal.getFileName() + ".manifest");
    }

    /** Null if there is no manifest. */
    static @Nullable Claim read(Disk disk, Path journal) throws IOException {
        Path path = pathOf(journal);
        ByteBuffer bytes;
        try {
            bytes = disk.readAll(path);
        } catch (NoSuchFileException absent) {
            return null;
        }
        if (bytes.limit() < 2 * SLOT_BYTES) {
            throw new DamagedFileException(path, bytes.limit(), "the file ends early");
        }
        Claim newest = null;
        for (int at : new int[] {0, SLOT_BYTES}) {
            if (bytes.getInt(at + CRC_AT) == Checksums.of(bytes, at, CRC_AT)) {
                FileKind.MANIFEST.checkSoundHeader(path, bytes.position(at));
                Claim found = Claim.readFrom(bytes);
                newest = newest == null || found.serial() > newest.serial() ? found : newest;
            }
        }
        if (newest == null) {
            throw new DamagedFileException(path, 0, "neither of its slots matches its checksum");
        }
        return newest;
    }

    /**
     * Durably replaces the claim that recovery has checked with one that names no file, so that any may be recycled.
     *
     * @param checked null to make a new manifest
     */
    static JournalManifest open(Disk disk, Path journal, @Nullable Claim checked, long syncedIndex, int term)
            throws IOException {
        Path path = pathOf(journal);
        Claim first = new Claim(checked == null ? 0 : checked.serial() + 1, 0, 0, 0, syncedIndex, term);
        if (checked == null) {
            ByteBuffer bytes = ByteBuffer.allocate(2 * SLOT_BYTES);
            first.writeTo(bytes.duplicate());
            disk.writeAtomically(path, bytes);
        }
        JournalManifest manifest = new JournalManifest(disk.open(path), first);
        try {
            if (checked != null) {
                manifest.write(first, true);
                // After kill -9 its name may not be durable yet.
                disk.syncDirectory(requireNonNull(path.getParent()));
            }
        } catch (IOException failure) {
            manifest.close();
            throw failure;
        }
        return manifest;
    }

    /** Call it before writing to a file. The synced index may fall only as the journal moves to another file. */
    void beforeWriting(JournalFile target, long syncedIndex, int lastTerm) throws IOException {
        if (target.sequence() != claim.sequence()) {
            int term = syncedIndex == claim.syncedIndex() ? claim.term() : lastTerm;
            write(
                    new Claim(
                            claim.serial() + 1,
                            target.sequence(),
                            target.salt(),
                            target.sizeBytes(),
                            syncedIndex,
                            term),
                    true);
        }
    }

    /** The claim is true whether or not it reaches the disk, so an acknowledgement need not wait for that. */
    void synced(long index, int term) {
        try {
            write(new Claim(claim.serial() + 1, claim.sequence(), claim.salt(), claim.sizeBytes(), index, term), false);
        } catch (IOException failure) {
            LOG.debug("The manifest stays behind its journal until the next write", failure);
        }
    }

    void sync() throws IOException {
        file.sync();
    }

    private void write(Claim next, boolean durably) throws IOException {
        next.writeTo(slot.clear());
        file.write(slot.flip(), next.serial() % 2 * SLOT_BYTES);
        if (durably) {
            file.sync();
        }
        claim = next;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    /**
     * What a journal has at least.
     *
     * @param sequence of the file that is being written, or 0 if there is none yet
     * @param sizeBytes how much of that file was pre-written
     * @param term of the entry at the synced index, or 0 if a checkpoint covers it
     */
    record Claim(long serial, long sequence, long salt, long sizeBytes, long syncedIndex, int term) {
        private static Claim readFrom(ByteBuffer in) {
            return new Claim(in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong(), (int) in.getLong());
        }

        private void writeTo(ByteBuffer out) {
            out.put(FileKind.MANIFEST.header())
                    .putLong(serial)
                    .putLong(sequence)
                    .putLong(salt);
            out.putLong(sizeBytes).putLong(syncedIndex).putLong(term);
            out.putInt(Checksums.of(out, 0, CRC_AT));
        }

        /** Throws unless the file that it names is among these, at its full length. */
        void checkAgainst(List<JournalFile> files, Path journal) throws DamagedFileException {
            if (sequence == 0) {
                return;
            }
            Path path = JournalFile.named(journal, sequence, salt, sizeBytes).path();
            JournalFile found = files.stream()
                    .filter(candidate -> candidate.path().equals(path))
                    .findAny()
                    .orElseThrow(
                            () -> new DamagedFileException(path, 0, "the file is missing, but the manifest names it"));
            if (found.sizeBytes() < sizeBytes) {
                throw new DamagedFileException(
                        path, found.sizeBytes(), "the file ends there, but it had " + sizeBytes + " bytes");
            }
        }
    }
}
