package dev.weir.connectors.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Map;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** A server's whole answer to one request. */
public final class HttpReply {
    static final String TEXT = "text/plain; charset=utf-8";

    private final int status;
    private final Map<String, String> headers;
    private final byte[] body;

    /** The headers are as {@link HeaderBytes} keeps them. */
    HttpReply(int status, Map<String, String> headers, byte[] body) {
        this.status = status;
        this.headers = headers;
        this.body = body;
    }

    public static HttpReply of(int status, String contentType, byte[] body) {
        return new HttpReply(status, Map.of("Content-Type", contentType), body);
    }

    public static HttpReply text(int status, String text) {
        return of(status, TEXT, text.getBytes(UTF_8));
    }

    /** The reason may quote the request, so no browser may take it for a page. */
    static HttpReply refusal(int status, String reason) {
        return new HttpReply(
                status,
                Map.of("Content-Type", TEXT, "X-Content-Type-Options", "nosniff"),
                (reason + "\n").getBytes(UTF_8));
    }

    void send(Response response, Callback done) {
        response.setStatus(status);
        headers.forEach(response.getHeaders()::put);
        response.write(true, ByteBuffer.wrap(body), done);
    }
}
