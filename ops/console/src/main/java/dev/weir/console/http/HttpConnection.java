package dev.weir.console.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.util.AsciiString;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers one client's requests. It asks for the next only once an answer has been sent. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed close is final.
final class HttpConnection extends SimpleChannelInboundHandler<FullHttpRequest> {
    private static final Logger LOG = LoggerFactory.getLogger(HttpConnection.class);

    private final Function<String, @Nullable ConsoleRoute> routes;
    private final AccessPolicy protection;
    private final RequestWorkers workers;
    private final UnsentAnswers unsent;
    private boolean answering;

    HttpConnection(
            Function<String, @Nullable ConsoleRoute> routes,
            AccessPolicy protection,
            RequestWorkers workers,
            UnsentAnswers unsent) {
        this.routes = routes;
        this.protection = protection;
        this.workers = workers;
        this.unsent = unsent;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        context.read();
    }

    /** A read that brought only part of a request, or of a TLS handshake, is used up all the same. */
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (!answering) {
            context.read();
        }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        answering = true;
        ResponseSender reply = new ResponseSender(context, request, workers.prompt(), unsent, () -> {
            answering = false;
            context.read();
        });
        if (request.decoderResult().isFailure()) {
            reply.send(
                    request.decoderResult().cause() instanceof TooLongFrameException tooLong
                            ? ConsoleResponse.text(431, String.valueOf(tooLong.getMessage()))
                            : ConsoleResponse.text(400, "This port serves HTTP, and that was no request"));
            return;
        }
        try {
            dispatch(context.channel(), request, reply);
        } catch (IllegalArgumentException badEscape) {
            reply.send(ConsoleResponse.text(400, "The address has a malformed % escape"));
        } catch (RejectedExecutionException busy) {
            reply.send(ConsoleResponse.text(503, "Too many requests are waiting"));
        }
    }

    private void dispatch(Channel channel, FullHttpRequest request, ResponseSender reply) {
        QueryStringDecoder uri = new QueryStringDecoder(request.uri());
        ConsoleRoute route = routes.apply(uri.path());
        Map<String, List<String>> query = uri.parameters();
        boolean onlyReads =
                request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
        if (route != null) {
            reply.allow(allowed(route));
        }
        if (!onlyReads && BrowserChecks.isCrossSite(request.headers())) {
            reply.send(ConsoleResponse.text(403, "A page of another site may not write here"));
        } else if (route == null) {
            reply.send(ConsoleResponse.text(404, "There is no such page; the console is at /"));
        } else if (route.kind() == ConsoleRoute.Kind.ACTION ? !request.method().equals(HttpMethod.POST) : !onlyReads) {
            reply.send(ConsoleResponse.text(405, "This path takes only " + allowed(route)));
        } else if (route.kind() == ConsoleRoute.Kind.HEALTH) {
            reply.send(answer(() -> route.handler().apply(new ConsoleRequest(query, "", ConsoleUser.OF_EVERYTHING))));
        } else if (route.kind() == ConsoleRoute.Kind.FILE) {
            workers.prompt()
                    .execute(() -> reply.send(answer(
                            () -> route.handler().apply(new ConsoleRequest(query, "", ConsoleUser.OF_EVERYTHING)))));
        } else if (!onlyReads
                && !AsciiString.contentEqualsIgnoreCase(
                        HttpHeaderValues.APPLICATION_JSON, HttpUtil.getMimeType(request))) {
            // No form can send this type, so it also stops the browsers that do not say where a request comes from.
            reply.send(ConsoleResponse.text(415, "Send the body as application/json"));
        } else if (!protection.logins().needsPasswords()
                && BrowserChecks.isForeignHost(request.headers(), protection.hosts())) {
            // A browser sends a password only to the name that it was given for.
            reply.send(
                    ConsoleResponse.text(
                            421,
                            "This port does not answer to that host name. Add it to http_allowed_hosts, or for weir lag to --http-allowed-hosts"));
        } else {
            ClientCredentials caller = ClientCredentials.of(channel, request.headers());
            String body = request.content().toString(UTF_8);
            workers.of(route.kind())
                    .execute(() -> reply.send(answer(() -> protection
                            .logins()
                            .admit(caller)
                            .map(viewer -> route.handler().apply(new ConsoleRequest(query, body, viewer)))
                            .orElse(ConsoleResponse.text(401, "Log in with the name and password of a user")))));
        }
    }

    private static String allowed(ConsoleRoute route) {
        return route.kind() == ConsoleRoute.Kind.ACTION ? "POST" : "GET, HEAD";
    }

    private static ConsoleResponse answer(Supplier<ConsoleResponse> handler) {
        try {
            return handler.get();
        } catch (RuntimeException bug) {
            LOG.error("Cannot answer an HTTP request", bug);
            return ConsoleResponse.text(500, "The request failed: " + bug);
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
        // Not the message, which for bytes that are not TLS is a dump of them.
        LOG.debug(
                "Closing the HTTP connection from {}: {}",
                context.channel().remoteAddress(),
                requireNonNullElse(cause.getCause(), cause).getClass().getSimpleName());
        context.close();
    }
}
