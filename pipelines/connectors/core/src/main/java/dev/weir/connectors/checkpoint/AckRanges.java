package dev.weir.connectors.checkpoint;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * The offsets above a committed offset that are already acknowledged, and their form as commit metadata: {@code
 * weir1:OFFSET:} and the Base64 of deflated varints, which are the lengths of the runs from that offset, starting with an
 * unacknowledged run. Naming the offset shows when metadata has outlived a reset.
 */
public final class AckRanges {
    /** The default of a broker's {@code offset.metadata.max.bytes}, less room for {@link WrittenWindows}. */
    public static final int MOST_CHARACTERS = 4096 - 80;

    private static final int MOST_INFLATED_BYTES = 1 << 20;
    private static final int MOST_RANGES = 50_000;

    /** The offsets [from, to). */
    public record Range(long from, long to) {}

    private AckRanges() {}

    /** If not all fit, the highest ranges are left out, and their records will be read again. */
    public static String encode(long committed, List<Range> ranges) {
        for (int count = Math.min(ranges.size(), MOST_RANGES); count > 0; count = count * 3 / 4) {
            String text =
                    prefix(committed) + Base64.getEncoder().encodeToString(pack(committed, ranges.subList(0, count)));
            if (text.length() <= MOST_CHARACTERS) {
                return text;
            }
        }
        return "";
    }

    /** Empty if the metadata is foreign, damaged, or about another offset. */
    public static List<Range> decode(long committed, String metadata) {
        if (!metadata.startsWith(prefix(committed))) {
            return List.of();
        }
        try (var in = new InflaterInputStream(new ByteArrayInputStream(Base64.getDecoder()
                .decode(metadata.substring(prefix(committed).length()).split(" ", -1)[0])))) {
            ByteBuffer runs = ByteBuffer.wrap(in.readNBytes(MOST_INFLATED_BYTES));
            List<Range> ranges = new ArrayList<>();
            for (long end = committed; runs.hasRemaining(); ) {
                long from = Math.addExact(end, readVarint(runs));
                end = Math.addExact(from, readVarint(runs));
                ranges.add(new Range(from, end));
            }
            return ranges;
        } catch (IOException | IllegalArgumentException | BufferUnderflowException | ArithmeticException e) {
            return List.of();
        }
    }

    private static String prefix(long committed) {
        return "weir1:" + committed + ":";
    }

    private static byte[] pack(long committed, List<Range> ranges) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (var out = new BufferedOutputStream(new DeflaterOutputStream(packed))) {
            long end = committed;
            for (Range range : ranges) {
                writeVarint(out, range.from() - end);
                writeVarint(out, range.to() - range.from());
                end = range.to();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    private static void writeVarint(OutputStream out, long value) throws IOException {
        long rest = value;
        for (; rest > 0x7f; rest >>>= 7) {
            out.write((int) (rest | 0x80));
        }
        out.write((int) rest);
    }

    private static long readVarint(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; shift < 63; shift += 7) {
            byte next = in.get();
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw new IllegalArgumentException("varint too long");
    }
}
