package dev.weir.log.journal;

import static dev.weir.log.Invariants.invariant;

import dev.weir.log.disk.Checksums;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The layout of one journal frame: an entry, or a mark that only says how far the journal is synced. */
final class JournalFrame {
    static final int HEADER_BYTES = 48;
    static final int ALIGNMENT = 8;

    private static final int ENTRY = 1;
    private static final int MARK = 2;

    private static final int KIND = 0;
    private static final int PAYLOAD_BYTES = 4;
    private static final int INDEX = 8;
    private static final int TERM = 16;
    private static final int SYNCED_INDEX = 24;
    private static final int PREVIOUS_CRC = 32;
    private static final int PAYLOAD_CRC = 36;
    private static final int RESERVED = 40;
    private static final int CRC = 44;

    private JournalFrame() {}

    static int sizeFor(int payloadBytes) {
        return (HEADER_BYTES + payloadBytes + ALIGNMENT - 1) & -ALIGNMENT;
    }

    static void putEntry(ByteBuffer out, long index, int term, int payloadBytes, Consumer<ByteBuffer> payload) {
        int start = out.position();

        putHeader(out, ENTRY, payloadBytes, index, term);
        payload.accept(out);
        invariant(out.position() == start + HEADER_BYTES + payloadBytes, "a proposal is not of its declared size");
        while (out.position() % ALIGNMENT != 0) {
            out.put((byte) 0);
        }
    }

    /** A mark carries the index of the entry that will follow it. */
    static void putMark(ByteBuffer out, long nextIndex, int term) {
        putHeader(out, MARK, 0, nextIndex, term);
    }

    private static void putHeader(ByteBuffer out, int kind, int payloadBytes, long index, int term) {
        int at = out.position();
        out.putInt(at + KIND, kind)
                .putInt(at + PAYLOAD_BYTES, payloadBytes)
                .putLong(at + INDEX, index)
                .putLong(at + TERM, term)
                .putInt(at + RESERVED, 0)
                .position(at + HEADER_BYTES);
    }

    /** Fills in what is known only at the time of writing, and returns the frame's CRC. */
    static int seal(ByteBuffer bytes, int at, long salt, int previousCrc, long syncedIndex) {
        bytes.putLong(at + SYNCED_INDEX, syncedIndex)
                .putInt(at + PREVIOUS_CRC, previousCrc)
                .putInt(at + PAYLOAD_CRC, Checksums.of(bytes, at + HEADER_BYTES, payloadBytes(bytes, at)));
        int crc = headerCrc(bytes, at, salt);
        bytes.putInt(at + CRC, crc);
        return crc;
    }

    private static int headerCrc(ByteBuffer bytes, int at, long salt) {
        byte[] salted = new byte[Long.BYTES + CRC];
        ByteBuffer.wrap(salted).putLong(salt);
        bytes.get(at, salted, Long.BYTES, CRC);
        CRC32C crc = new CRC32C();
        crc.update(salted);
        return (int) crc.getValue();
    }

    /** Returns null unless a header that was written under this salt is there. */
    static @Nullable Header header(ByteBuffer bytes, int at, long salt) {
        int kind = bytes.getInt(at + KIND);
        if ((kind != ENTRY && kind != MARK) || bytes.getInt(at + CRC) != headerCrc(bytes, at, salt)) {
            return null;
        }
        return uncheckedHeader(bytes, at);
    }

    static Header uncheckedHeader(ByteBuffer bytes, int at) {
        return new Header(
                bytes.getInt(at + KIND) == ENTRY,
                payloadBytes(bytes, at),
                bytes.getLong(at + INDEX),
                (int) bytes.getLong(at + TERM),
                bytes.getLong(at + SYNCED_INDEX),
                bytes.getInt(at + PREVIOUS_CRC),
                bytes.getInt(at + PAYLOAD_CRC),
                bytes.getInt(at + CRC));
    }

    static int payloadBytes(ByteBuffer bytes, int at) {
        return bytes.getInt(at + PAYLOAD_BYTES);
    }

    record Header(
            boolean isEntry,
            int payloadBytes,
            long index,
            int term,
            long syncedIndex,
            int previousCrc,
            int payloadCrc,
            int crc) {}
}
