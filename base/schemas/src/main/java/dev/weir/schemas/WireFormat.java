package dev.weir.schemas;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/** Confluent's prefix of a record: a zero, the schema's id in four bytes, and for Protobuf which of its messages this is. */
public final class WireFormat {
    public static final int PREFIX_BYTES = 5;

    private static final List<Integer> FIRST_MESSAGE = List.of(0);

    private WireFormat() {}

    public static boolean hasPrefix(byte[] record) {
        return record.length >= PREFIX_BYTES && record[0] == 0;
    }

    /** Moves past the id. Throws {@link RecordMismatch} if there is none. */
    public static int readId(ByteBuffer record) {
        if (record.remaining() < PREFIX_BYTES || record.get() != 0) {
            throw new RecordMismatch("The record does not begin with a zero byte and a schema id");
        }
        return record.getInt();
    }

    /** The place of a message among those of its file, then that of a nested one within it, and so on. */
    public static List<Integer> readMessageIndexes(ByteBuffer record) {
        int count = readIndex(record);
        if (count > SchemaLimits.MAX_DEPTH) {
            throw malformedIndexes();
        }
        return count == 0
                ? FIRST_MESSAGE
                : IntStream.range(0, count).mapToObj(i -> readIndex(record)).toList();
    }

    /** The indexes are empty unless the schema is Protobuf. */
    public static byte[] withPrefix(int id, List<Integer> messageIndexes, byte[] payload) {
        var out = new ByteArrayOutputStream(PREFIX_BYTES + 1 + payload.length);
        out.writeBytes(
                ByteBuffer.allocate(PREFIX_BYTES).put((byte) 0).putInt(id).array());
        if (messageIndexes.equals(FIRST_MESSAGE)) {
            out.write(0);
        } else if (!messageIndexes.isEmpty()) {
            writeIndex(out, messageIndexes.size());
            messageIndexes.forEach(index -> writeIndex(out, index));
        }
        out.writeBytes(payload);
        return out.toByteArray();
    }

    /** A zigzag varint that is not negative. */
    private static int readIndex(ByteBuffer record) {
        int zigzag = 0;
        for (int shift = 0; shift < 28 && record.hasRemaining(); shift += 7) {
            byte next = record.get();
            zigzag |= (next & 0x7f) << shift;
            if (next >= 0 && zigzag % 2 == 0) {
                return zigzag / 2;
            }
        }
        throw malformedIndexes();
    }

    private static void writeIndex(ByteArrayOutputStream out, int index) {
        int rest = index * 2;
        for (; rest > 0x7f; rest >>>= 7) {
            out.write((rest & 0x7f) | 0x80);
        }
        out.write(rest);
    }

    private static RecordMismatch malformedIndexes() {
        return new RecordMismatch("The schema id is not followed by the indexes of a Protobuf message");
    }
}
