package dev.weir.connectors.nats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.bloblang.Json;
import io.nats.client.impl.SocketDataPortWithWriteTimeout;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;

/**
 * The client's socket, with the bytes of headers that are not ASCII escaped as in a URL. Other clients send such headers, and this
 * one's reader would die of them without a word. The client makes it by reflection, so it is public.
 */
public final class HeaderEscapingPort extends SocketDataPortWithWriteTimeout {
    /** The header that marks a message whose others are escaped. */
    static final String MARK = "Weir-Escaped";

    private static final Pattern TO_ESCAPE = Pattern.compile("[%+\\x7F-\\xFF]");
    private static final int CRLF = 2;

    private byte[] buffer = new byte[64 << 10];
    private int start;
    private int end;

    /** How many bytes from {@code start} on need no change. Some of them may have yet to arrive. */
    private long unchanged;

    private ByteBuffer rewritten = ByteBuffer.allocate(0);

    static String unescape(String text) {
        // A sender may have set the mark itself, on any text.
        return Json.toText(URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25"), ISO_8859_1)
                .getBytes(ISO_8859_1));
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        while (true) {
            scan();
            if (rewritten.hasRemaining()) {
                int count = Math.min(length, rewritten.remaining());
                rewritten.get(target, offset, count);
                return count;
            } else if (unchanged > 0 && start < end) {
                int count = (int) Math.min(unchanged, Math.min(length, end - start));
                System.arraycopy(buffer, start, target, offset, count);
                start += count;
                unchanged -= count;
                return count;
            } else if (!fill()) {
                return -1;
            }
        }
    }

    private boolean fill() throws IOException {
        byte[] larger = end - start == buffer.length ? new byte[2 * buffer.length] : buffer;
        System.arraycopy(buffer, start, larger, 0, end - start);
        buffer = larger;
        end -= start;
        start = 0;
        int count = super.read(buffer, end, buffer.length - end);
        end += Math.max(0, count);
        return count >= 0;
    }

    /** A {@code MSG} line ends with the size of what follows it. An {@code HMSG} line has the size of the headers before that. */
    private void scan() {
        while (unchanged < end - start && !rewritten.hasRemaining()) {
            int line = start + (int) unchanged;
            int next = line;
            while (next < end && buffer[next] != '\n') {
                next++;
            }
            if (next++ == end) {
                return;
            } else if (buffer[line] != 'M' && buffer[line] != 'H') {
                unchanged += next - line;
                continue;
            }
            int totalAt = startOfNumber(next - CRLF);
            int total = number(totalAt, next - CRLF);
            int headersAt = buffer[line] == 'H' ? startOfNumber(totalAt - 1) : totalAt;
            int headers = number(headersAt, totalAt - 1);
            if (next + headers > end) {
                return;
            } else if (isAscii(next, next + headers)) {
                unchanged += (long) next - line + total + CRLF;
            } else if (unchanged > 0) {
                return;
            } else {
                String escaped = TO_ESCAPE
                                .matcher(new String(buffer, next, headers - CRLF, ISO_8859_1))
                                .replaceAll(found ->
                                        "%%%02X".formatted((int) found.group().charAt(0)))
                        + MARK + ":1\r\n\r\n";
                String sizes = escaped.length() + " " + (escaped.length() + total - headers) + "\r\n";
                rewritten = ByteBuffer.wrap((new String(buffer, line, headersAt - line, ISO_8859_1) + sizes + escaped)
                        .getBytes(ISO_8859_1));
                start = next + headers;
                unchanged = (long) total - headers + CRLF;
            }
        }
    }

    private int startOfNumber(int after) {
        int at = after;
        while (at > start && Character.isDigit(buffer[at - 1])) {
            at--;
        }
        return at;
    }

    private int number(int from, int to) {
        int value = 0;
        for (int at = from; at < to; at++) {
            value = 10 * value + buffer[at] - '0';
        }
        return value;
    }

    private boolean isAscii(int from, int to) {
        for (int at = from; at < to; at++) {
            if (buffer[at] < 0) {
                return false;
            }
        }
        return true;
    }
}
