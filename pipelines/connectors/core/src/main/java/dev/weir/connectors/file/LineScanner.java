package dev.weir.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.pipeline.api.Message;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * One message for each line, or for each piece between custom delimiters. Empty ones are skipped unless they are to be kept.
 *
 * @param delimiter empty for lines, which may end in LF or CRLF
 */
public record LineScanner(String delimiter, SizeLimit limit, boolean keepsEmpty) implements Scanner {
    LineScanner(String delimiter, SizeLimit limit) {
        this(delimiter, limit, false);
    }

    private static final int FIRST_READ_BYTES = 2048;
    private static final int READ_BYTES = 64 * 1024;

    @Override
    public void scan(InputStream source, Sink sink) throws IOException, InterruptedException {
        InputStream in = Scanner.withoutByteOrderMark(source);
        byte[] separator = (delimiter.isEmpty() ? "\n" : delimiter).getBytes(UTF_8);
        // A datagram is a whole stream, so the buffer starts small.
        byte[] buffer = new byte[FIRST_READ_BYTES];
        int start = 0;
        int end = 0;
        long line = 1;
        for (int searched = 0; ; ) {
            int lastStart = end - separator.length;
            for (searched = indexOf(separator[0], buffer, searched, lastStart);
                    searched <= lastStart;
                    searched = indexOf(separator[0], buffer, searched + 1, lastStart)) {
                if (Arrays.equals(buffer, searched, searched + separator.length, separator, 0, separator.length)) {
                    emit(buffer, start, searched, line++, sink);
                    start = searched + separator.length;
                    searched = start - 1;
                }
            }
            // An idle connection must not keep the buffer that one long line needed.
            boolean isOversized = start > 0 && buffer.length > 2 * READ_BYTES && end - start <= READ_BYTES;
            if (end == buffer.length || isOversized) {
                requireWithinLimit(end - start - separator.length, line);
                buffer = Arrays.copyOfRange(buffer, start, start + Math.max(READ_BYTES, 2 * (end - start)));
                searched -= start;
                end -= start;
                start = 0;
            }
            // A stream may hold back what it has until it can fill the request, so ask for no more than is there.
            int read = in.read(buffer, end, Math.max(1, Math.min(in.available(), buffer.length - end)));
            if (read < 0) {
                if (start < end) {
                    emit(buffer, start, end, line, sink);
                }
                return;
            }
            end += read;
        }
    }

    /** Past {@code last} if it is not there. A loop of its own compiles to much quicker code. */
    private static int indexOf(byte wanted, byte[] buffer, int from, int last) {
        int at = from;
        while (at <= last && buffer[at] != wanted) {
            at++;
        }
        return at;
    }

    private void emit(byte[] buffer, int start, int end, long line, Sink sink)
            throws IOException, InterruptedException {
        int last = delimiter.isEmpty() && end > start && buffer[end - 1] == '\r' ? end - 1 : end;
        requireWithinLimit(last - start, line);
        if (keepsEmpty || start < last) {
            sink.accept(Message.of(Arrays.copyOfRange(buffer, start, last)));
        }
    }

    private void requireWithinLimit(int bytes, long line) throws IOException {
        if (bytes > limit.bytes()) {
            throw limit.exceededBy("line " + line);
        }
    }
}
