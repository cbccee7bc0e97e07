package dev.weir.console.http;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.timeout.IdleStateEvent;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers one client's requests. It asks for the next only once an answer has been sent. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the connection, and a failed close is final.
final class HttpConnection extends SimpleChannelInboundHandler<FullHttpRequest> {
    private static final Logger LOG = LoggerFactory.getLogger(HttpConnection.class);

    /** Below this, compressing saves less than a packet. Instant answers are all smaller. */
    private static final int WORTH_COMPRESSING_BYTES = 2048;

    private final Function<String, @Nullable Route> routes;
    private final Executor workers;

    HttpConnection(Function<String, @Nullable Route> routes, Executor workers) {
        this.routes = routes;
        this.workers = workers;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        context.read();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        if (request.decoderResult().isFailure()) {
            new Reply(context, false, false).send(Response.text(400, "This port serves HTTP, and that was no request"));
            return;
        }
        boolean gzip = request.headers().containsValue(HttpHeaderNames.ACCEPT_ENCODING, HttpHeaderValues.GZIP, true);
        Reply reply = new Reply(context, HttpUtil.isKeepAlive(request), gzip);
        try {
            dispatch(request.method(), new QueryStringDecoder(request.uri()), reply);
        } catch (IllegalArgumentException badEscape) {
            reply.send(Response.text(400, "The address has a malformed % escape"));
        } catch (RejectedExecutionException busy) {
            reply.send(Response.text(503, "Too many requests are waiting"));
        }
    }

    private void dispatch(HttpMethod method, QueryStringDecoder uri, Reply reply) {
        Route route = routes.apply(uri.path());
        Map<String, List<String>> query = uri.parameters();
        if (route == null) {
            reply.send(Response.text(404, "There is no such page; / lists them"));
        } else if (!method.equals(HttpMethod.GET) && !method.equals(HttpMethod.HEAD)) {
            reply.send(Response.text(405, "Only GET and HEAD are served"));
        } else if (route.blocks()) {
            workers.execute(() -> reply.send(answer(route, query)));
        } else {
            reply.send(answer(route, query));
        }
    }

    private static Response answer(Route route, Map<String, List<String>> query) {
        try {
            return route.handler().apply(query);
        } catch (RuntimeException bug) {
            LOG.error("Cannot answer an HTTP request", bug);
            return Response.text(500, "The request failed: " + bug);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent) {
            context.close();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("Closing the HTTP connection from {}", context.channel().remoteAddress(), cause);
        context.close();
    }

    private record Reply(ChannelHandlerContext context, boolean keepAlive, boolean mayCompress) {
        /** Callable from any thread. The codec drops the body of an answer to HEAD. */
        void send(Response response) {
            boolean compress = mayCompress && response.body().remaining() >= WORTH_COMPRESSING_BYTES;
            FullHttpResponse message = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1,
                    HttpResponseStatus.valueOf(response.status()),
                    Unpooled.wrappedBuffer(compress ? gzip(response.body()) : response.body()));
            message.headers()
                    .set(HttpHeaderNames.CONTENT_TYPE, response.contentType())
                    .setInt(HttpHeaderNames.CONTENT_LENGTH, message.content().readableBytes())
                    .set(HttpHeaderNames.CONNECTION, keepAlive ? HttpHeaderValues.KEEP_ALIVE : HttpHeaderValues.CLOSE)
                    .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
                    .set(HttpHeaderNames.ALLOW, "GET, HEAD")
                    .set("x-content-type-options", "nosniff");
            if (compress) {
                message.headers().set(HttpHeaderNames.CONTENT_ENCODING, HttpHeaderValues.GZIP);
            }
            context.writeAndFlush(message).addListener(sent -> {
                if (sent.isSuccess() && keepAlive) {
                    // As a task, or a client that pipelines its requests would deepen the stack with each.
                    context.executor().execute(context::read);
                } else {
                    context.close();
                }
            });
        }

        private static ByteBuffer gzip(ByteBuffer plain) {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream out = new GZIPOutputStream(packed)) {
                out.write(plain.array(), plain.arrayOffset() + plain.position(), plain.remaining());
            } catch (IOException impossible) {
                throw new UncheckedIOException(impossible);
            }
            return ByteBuffer.wrap(packed.toByteArray());
        }
    }
}
