package dev.weir.log.journal;

import static java.util.Objects.requireNonNull;

import dev.weir.log.disk.Checksums;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.FileKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads every sound entry of a damaged journal, and says where entries are lost between them. Blocks. */
public final class JournalSalvage {
    private static final int WINDOW_BYTES = 256 * 1024;

    private final Disk disk;
    private final Path directory;
    private final Predicate<ByteBuffer> vouches;
    private final Visitor visitor;
    private long nextIndex;
    private long syncedIndex;
    private int term;

    /** The payload of the entry at the next index, if only that is damaged. */
    private @Nullable ByteBuffer damagedPayload;

    /** The test says whether a payload in which one bit has been put right can be believed. */
    public JournalSalvage(
            Disk disk, Path directory, JournalIndex checkpointed, Predicate<ByteBuffer> vouches, Visitor visitor) {
        this.vouches = vouches;
        this.disk = disk;
        this.directory = directory;
        this.visitor = visitor;
        nextIndex = checkpointed.value() + 1;
    }

    public void run() throws IOException {
        List<JournalFile> files = JournalFile.listIn(disk, directory);
        long[] supersededFrom = new long[files.size()];
        long superseded = Long.MAX_VALUE;
        for (int file = files.size() - 1; file >= 0; file--) {
            supersededFrom[file] = superseded;
            superseded = Math.min(superseded, firstIndexIn(files.get(file)));
        }
        for (int file = 0; file < files.size(); file++) {
            read(files.get(file), supersededFrom[file]);
        }
        JournalManifest.Claim claim = readManifest();
        if (claim != null) {
            syncedIndex = Math.max(syncedIndex, claim.syncedIndex());
            term = Math.max(term, claim.term());
        }
        skipTo(syncedIndex + 1);
        if (claim == null && files.isEmpty()) {
            // Nothing is left to say how far the journal had come.
            visitor.lost(null);
        }
    }

    /** No entry that the journal is known to have had lies beyond it. */
    public JournalIndex lastIndex() {
        return new JournalIndex(nextIndex - 1);
    }

    /** The highest that the journal is known to have had. */
    public int term() {
        return term;
    }

    private JournalManifest.@Nullable Claim readManifest() throws IOException {
        try {
            return JournalManifest.read(disk, directory);
        } catch (DamagedFileException damaged) {
            return null;
        }
    }

    private long firstIndexIn(JournalFile file) throws IOException {
        try (FrameReader reader = new FrameReader(disk, file, WINDOW_BYTES)) {
            long position = reader.nextHeaderFrom(FileKind.HEADER_BYTES);
            return position < 0
                    ? Long.MAX_VALUE
                    : requireNonNull(reader.headerAt(position)).index();
        }
    }

    private void read(JournalFile file, long superseded) throws IOException {
        try (FrameReader reader = new FrameReader(disk, file, WINDOW_BYTES)) {
            long expected = FileKind.HEADER_BYTES;
            for (long position = reader.nextHeaderFrom(expected);
                    position >= 0;
                    position = reader.nextHeaderFrom(expected)) {
                JournalFrame.Header header = requireNonNull(reader.headerAt(position));
                if (position > expected && header.index() == nextIndex + 1 && nextIndex < superseded) {
                    ByteBuffer payload = reader.payloadDespiteHeaderAt(expected);
                    if (payload != null && expected + JournalFrame.sizeFor(payload.remaining()) == position) {
                        deliver(payload, term == 0 ? header.term() : term);
                    }
                }
                if (header.index() >= superseded) {
                    return;
                }
                syncedIndex = Math.max(syncedIndex, header.syncedIndex());
                if (header.isEntry() && header.index() >= nextIndex) {
                    salvageFrame(header, reader, position);
                }
                expected = position + JournalFrame.sizeFor(header.payloadBytes());
            }
        }
    }

    private void salvageFrame(JournalFrame.Header header, FrameReader reader, long position) throws IOException {
        ByteBuffer payload = reader.payloadOf(header, position);
        skipTo(header.index());
        if (payload != null) {
            deliver(payload, header.term());
        } else {
            // It counts as lost only once something shows that it was no torn tail.
            ByteBuffer damaged = reader.uncheckedPayloadOf(header, position);
            damagedPayload = damaged == null
                    ? null
                    : ByteBuffer.allocate(damaged.remaining()).put(damaged).flip();
            ByteBuffer corrected = damaged == null
                    ? null
                    : ByteBuffer.allocate(damaged.limit()).put(damaged.rewind()).flip();
            if (corrected != null
                    && Checksums.correctOneBit(corrected, header.payloadCrc())
                    && vouches.test(corrected)) {
                deliver(corrected, header.term());
            }
        }
    }

    private void deliver(ByteBuffer payload, int entryTerm) throws IOException {
        term = Math.max(term, entryTerm);
        damagedPayload = null;
        visitor.entry(new JournalEntry(new JournalIndex(nextIndex++), term, payload));
    }

    private void skipTo(long index) throws IOException {
        if (index > nextIndex) {
            visitor.lost(index == nextIndex + 1 ? damagedPayload : null);
            damagedPayload = null;
            nextIndex = index;
        }
    }

    /** Takes the entries and the gaps, in order. */
    public interface Visitor {
        void entry(JournalEntry entry) throws IOException;

        /** The payload is there if the gap is one entry, which has its full length but fails its checksum. */
        void lost(@Nullable ByteBuffer damagedPayload) throws IOException;
    }
}
