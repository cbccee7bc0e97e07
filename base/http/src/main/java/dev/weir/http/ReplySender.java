package dev.weir.http;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends one reply. Each piece of its body is made once the client has taken the last. */
final class ReplySender {
    private static final Logger LOG = LoggerFactory.getLogger(ReplySender.class);
    /** Below this, compressing saves less than a packet. Health checks' answers are all smaller. */
    private static final int WORTH_COMPRESSING_BYTES = 2048;

    private final Request request;
    private final Response response;
    private final Callback done;
    private final UnsentReplies unsent;
    private final Piece piece = new Piece();
    private OutputStream out = piece;

    ReplySender(Request request, Response response, Callback done, UnsentReplies unsent) {
        this.request = request;
        this.response = response;
        this.done = done;
        this.unsent = unsent;
    }

    /** Callable from any thread. */
    void send(HttpReply reply) {
        try {
            boolean more = reply.body().writeNext(piece);
            response.setStatus(reply.status());
            reply.headers().forEach(response.getHeaders()::put);
            if (reply.compressible()
                    && (more || piece.size() >= WORTH_COMPRESSING_BYTES)
                    && request.getHeaders()
                            .getQualityCSV(HttpHeader.ACCEPT_ENCODING)
                            .contains("gzip")) {
                response.getHeaders().put(HttpHeader.CONTENT_ENCODING, "gzip");
                byte[] plain = piece.toByteArray();
                piece.reset();
                out = new QuickGzip(piece);
                out.write(plain);
            }
            writePiece(more ? reply.body() : null);
        } catch (Throwable bug) {
            abandon(bug);
        }
    }

    /** {@code rest} is null after the last piece, so that the write holds on to nothing but its bytes. */
    private void writePiece(HttpReply.@Nullable Body rest) throws IOException {
        if (rest == null) {
            out.close();
        }
        Callback.Completable write = new Callback.Completable();
        response.write(rest == null, piece.written(), write);
        unsent.add(
                request.getConnectionMetaData().getConnection().getEndPoint(), write, piece.heldBytes(), rest != null);
        var unused = write.whenComplete((none, failure) -> {
            // Before the next piece is counted, or both together could push another client out.
            unsent.remove(write);
            if (failure != null) {
                done.failed(failure);
            } else if (rest == null) {
                done.succeeded();
            } else {
                // As a task, or a quick client would deepen the stack with each piece.
                request.getContext().execute(() -> sendNextPiece(rest));
            }
        });
    }

    private void sendNextPiece(HttpReply.Body body) {
        try {
            piece.reset();
            writePiece(body.writeNext(out) ? body : null);
        } catch (Throwable bug) {
            abandon(bug);
        }
    }

    /** Without its last chunk, a client cannot take the reply for a whole one. */
    private void abandon(Throwable bug) {
        LOG.error("Cannot finish an HTTP answer", bug);
        done.failed(bug);
    }

    /** The default level takes far longer over a wide scrape, on cores that the shards need, and saves little more. */
    private static final class QuickGzip extends GZIPOutputStream {
        private static final int BUFFER_BYTES = 8192;

        QuickGzip(OutputStream out) throws IOException {
            super(out, BUFFER_BYTES);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }

    /** One array serves every piece. */
    private static final class Piece extends ByteArrayOutputStream {
        ByteBuffer written() {
            return ByteBuffer.wrap(buf, 0, count);
        }

        /** With the copy that the socket makes outside the heap. */
        long heldBytes() {
            return (long) buf.length + count;
        }
    }
}
