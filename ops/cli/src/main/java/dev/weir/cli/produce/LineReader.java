package dev.weir.cli.produce;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits input into lines without decoding it. Drops the LF or CRLF, a UTF-8 byte order mark and empty lines; every
 * other byte is kept.
 */
public final class LineReader implements ValueSource {
    private static final byte[] UTF8_MARK = HexFormat.of().parseHex("efbbbf");
    private static final byte[] UTF16_LE_MARK = HexFormat.of().parseHex("fffe");
    private static final byte[] UTF16_BE_MARK = HexFormat.of().parseHex("feff");
    private static final byte[] GZIP_MARK = HexFormat.of().parseHex("1f8b08");

    private final InputStream in;
    private final int maxLineBytes;
    private final byte[] buffer = new byte[64 << 10];
    private final ByteArrayOutputStream partial = new ByteArrayOutputStream();
    private int position;
    private int limit;
    private boolean ended;
    private long lineNumber;

    public LineReader(InputStream in, int maxLineBytes) {
        this.in = in;
        this.maxLineBytes = maxLineBytes;
    }

    @Override
    public long lineNumber() {
        return lineNumber;
    }

    @Override
    public byte @Nullable [] next() throws IOException, BadLine {
        while (!ended) {
            lineNumber++;
            byte[] line = readToLineFeed();
            if (lineNumber == 1) {
                refuseOtherFormats(line);
            }
            // Files joined by cat have a mark at the start of each part.
            int from = startsWith(line, UTF8_MARK) ? UTF8_MARK.length : 0;
            int to = line.length > from && line[line.length - 1] == '\r' ? line.length - 1 : line.length;
            if (from < to) {
                return to - from == line.length ? line : Arrays.copyOfRange(line, from, to);
            }
        }
        return null;
    }

    private byte[] readToLineFeed() throws IOException, BadLine {
        partial.reset();
        while (fill()) {
            int start = position;
            position = indexOfLineFeed(buffer, start, limit);
            if (position < limit && partial.size() == 0 && position - start <= maxLineBytes) {
                return Arrays.copyOfRange(buffer, start, position++);
            }
            partial.write(buffer, start, position - start);
            if (partial.size() > maxLineBytes) {
                throw new BadLine("longer than " + maxLineBytes + " bytes");
            }
            if (position < limit) {
                position++;
                break;
            }
        }
        return partial.toByteArray();
    }

    private static int indexOfLineFeed(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] != '\n') {
            at++;
        }
        return at;
    }

    private boolean fill() throws IOException {
        if (position == limit) {
            position = 0;
            limit = Math.max(0, in.read(buffer));
            ended = limit == 0;
        }
        return !ended;
    }

    /** Splitting these at LF would store rubbish without a word. */
    private void refuseOtherFormats(byte[] firstLine) throws BadLine {
        if (startsWith(firstLine, UTF16_LE_MARK) || startsWith(firstLine, UTF16_BE_MARK)) {
            throw new BadLine("the input is UTF-16; convert it with 'iconv -f UTF-16 -t UTF-8'");
        }
        if (startsWith(firstLine, GZIP_MARK)) {
            throw new BadLine("the input is compressed; pass it through 'gunzip'");
        }
        if (ended && IntStream.range(0, firstLine.length - 1).anyMatch(i -> firstLine[i] == '\r')) {
            throw new BadLine("the input's lines end in CR alone; convert it with \"tr '\\r' '\\n'\"");
        }
    }

    private static boolean startsWith(byte[] line, byte[] mark) {
        return line.length >= mark.length && Arrays.equals(line, 0, mark.length, mark, 0, mark.length);
    }
}
