package dev.weir.console.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends one answer: whole if it has one piece, and else in chunks, each made once the last has been sent. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the connection, and a failed close is final.
final class ResponseSender {
    private static final Logger LOG = LoggerFactory.getLogger(ResponseSender.class);

    /** Below this, compressing saves less than a packet. Health checks' answers are all smaller. */
    private static final int WORTH_COMPRESSING_BYTES = 2048;

    /** A page runs its own scripts alone, talks to this port alone, and cannot be framed. */
    private static final String CONTENT_POLICY =
            "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

    private final ChannelHandlerContext context;
    private final Executor workers;
    private final UnsentAnswers unsent;
    private final Runnable readNext;
    private final boolean mayCompress;
    private final boolean mayChunk;
    private final Piece piece = new Piece();
    private boolean keepAlive;
    private String allowed = "GET, HEAD";
    private OutputStream out = piece;

    ResponseSender(
            ChannelHandlerContext context,
            FullHttpRequest request,
            Executor workers,
            UnsentAnswers unsent,
            Runnable readNext) {
        this.readNext = readNext;
        this.context = context;
        this.workers = workers;
        this.unsent = unsent;
        keepAlive = request.decoderResult().isSuccess() && HttpUtil.isKeepAlive(request);
        mayCompress = request.headers().containsValue(HttpHeaderNames.ACCEPT_ENCODING, HttpHeaderValues.GZIP, true);
        mayChunk = request.protocolVersion().equals(HttpVersion.HTTP_1_1);
    }

    /** Names the methods that the path takes. */
    void allow(String methods) {
        allowed = methods;
    }

    /** Callable from any thread. The codec drops the body of an answer to HEAD. */
    void send(ConsoleResponse response) {
        try {
            boolean more = response.body().writeNext(piece);
            HttpResponse head = headOf(response);
            if (mayCompress && (more || piece.size() >= WORTH_COMPRESSING_BYTES)) {
                head.headers().set(HttpHeaderNames.CONTENT_ENCODING, HttpHeaderValues.GZIP);
                byte[] plain = piece.toByteArray();
                piece.reset();
                out = new QuickGzip(piece);
                out.write(plain);
            }
            if (!more) {
                out.close();
                HttpUtil.setContentLength(head, piece.size());
            } else if (mayChunk) {
                HttpUtil.setTransferEncodingChunked(head, true);
            } else {
                keepAlive = false;
            }
            head.headers()
                    .set(HttpHeaderNames.CONNECTION, keepAlive ? HttpHeaderValues.KEEP_ALIVE : HttpHeaderValues.CLOSE);
            context.write(head);
            sendPiece(more ? response.body() : null);
        } catch (IOException | RuntimeException bug) {
            abandon(bug);
        }
    }

    private HttpResponse headOf(ConsoleResponse response) {
        HttpResponseStatus status = HttpResponseStatus.valueOf(response.status());
        HttpResponse head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, status);
        head.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, response.contentType())
                .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
                .set(HttpHeaderNames.ALLOW, allowed)
                .set(HttpHeaderNames.CONTENT_SECURITY_POLICY, CONTENT_POLICY)
                .set("x-content-type-options", "nosniff");
        if (status.equals(HttpResponseStatus.UNAUTHORIZED)) {
            head.headers().set(HttpHeaderNames.WWW_AUTHENTICATE, "Basic realm=\"Weir\", charset=\"UTF-8\"");
        }
        return head;
    }

    /** {@code rest} is null after the last piece, so that the write holds on to nothing but its bytes. */
    private void sendPiece(ConsoleResponse.@Nullable Body rest) {
        try {
            context.executor().execute(() -> write(rest));
        } catch (RejectedExecutionException stopped) {
            LOG.debug("The server stopped before an answer was sent");
        }
    }

    private void write(ConsoleResponse.@Nullable Body rest) {
        ChannelFuture write = context.writeAndFlush(
                rest != null ? new DefaultHttpContent(piece.written()) : new DefaultLastHttpContent(piece.written()));
        unsent.add(write, piece.heldBytes(), rest != null);
        write.addListener(sent -> {
            if (sent.isSuccess() && rest != null) {
                sendNextPieceLater(rest);
            } else if (sent.isSuccess() && keepAlive) {
                // As a task, or a client that pipelines its requests would deepen the stack with each.
                context.executor().execute(readNext);
            } else {
                out.close();
                context.close();
            }
        });
    }

    private void sendNextPieceLater(ConsoleResponse.Body body) {
        try {
            workers.execute(() -> {
                try {
                    piece.reset();
                    boolean more = body.writeNext(out);
                    if (!more) {
                        out.close();
                    }
                    sendPiece(more ? body : null);
                } catch (IOException | RuntimeException bug) {
                    abandon(bug);
                }
            });
        } catch (RejectedExecutionException stopping) {
            context.close();
        }
    }

    /** Without its last chunk, a client cannot take the answer for a whole one. */
    private void abandon(Exception bug) {
        LOG.error("Cannot finish an HTTP answer", bug);
        context.close();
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
        ByteBuf written() {
            return Unpooled.wrappedBuffer(buf, 0, count);
        }

        /** With the copy that the channel makes outside the heap. */
        long heldBytes() {
            return (long) buf.length + count;
        }
    }
}
