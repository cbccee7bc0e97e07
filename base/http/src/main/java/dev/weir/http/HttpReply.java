package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** The answer to one request. Each character of a header stands for one byte. */
public record HttpReply(int status, Map<String, String> headers, Body body, boolean compressible) {
    public static final String TEXT = "text/plain; charset=utf-8";
    private static final String JSON = "application/json";

    /** Made a piece at a time, as the client takes it, so that a long one is never whole in memory. */
    public interface Body {
        /** Returns whether there is more. */
        boolean writeNext(OutputStream out) throws IOException;
    }

    public static HttpReply of(int status, Map<String, String> headers, byte[] body) {
        return new HttpReply(
                status,
                headers,
                out -> {
                    out.write(body);
                    return false;
                },
                false);
    }

    public static HttpReply of(int status, String contentType, byte[] body) {
        return of(status, Map.of("Content-Type", contentType), body);
    }

    public static HttpReply inPieces(int status, String contentType, Body body) {
        return new HttpReply(status, Map.of("Content-Type", contentType), body, false);
    }

    /** The line may quote the request, so no browser may take it for a page. */
    public static HttpReply line(int status, String line) {
        return of(status, TEXT, (line + "\n").getBytes(UTF_8)).with("X-Content-Type-Options", "nosniff");
    }

    public static HttpReply json(int status, String json) {
        return json(status, List.of(json).iterator());
    }

    public static HttpReply json(int status, Iterator<String> pieces) {
        return inPieces(status, JSON, out -> {
            out.write((pieces.next() + (pieces.hasNext() ? "" : "\n")).getBytes(UTF_8));
            return pieces.hasNext();
        });
    }

    public HttpReply with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new HttpReply(status, more, body, compressible);
    }

    /** The same, but sent in gzip if it is long and the client accepts that. */
    public HttpReply compressed() {
        return new HttpReply(status, headers, body, true);
    }
}
