package dev.weir.console.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.http.HttpRefusal;
import dev.weir.http.HttpReply;
import dev.weir.http.HttpRouter;
import dev.weir.http.HttpServer;
import dev.weir.http.RequestBodies;
import dev.weir.http.RequestPath;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.MimeTypes;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.URIUtil;
import org.eclipse.jetty.util.UrlEncoded;

/** Serves the console's routes. It checks each request's browser and caller, and runs the handler on a worker. */
public final class ConsoleServer implements AutoCloseable {
    private static final int MAX_CONNECTIONS = 256;
    private static final int MAX_BODY_BYTES = 64 * 1024;
    private static final HttpServer.Limits LIMITS = new HttpServer.Limits(
            MAX_CONNECTIONS,
            // Room for as large a token as the Kafka port takes.
            24 * 1024,
            // Longer than the usual time between scrapes, so that Prometheus keeps its connection.
            Duration.ofSeconds(90),
            Math.max(32 << 20, Runtime.getRuntime().maxMemory() / 16));
    /** A page runs its own scripts alone, talks to this port alone, and cannot be framed. */
    private static final String CONTENT_POLICY =
            "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

    private static final String BASIC_CHALLENGE = "Basic realm=\"Weir\", charset=\"UTF-8\"";
    private static final ClientCredentials.Login NOBODY = new ClientCredentials.Password("logged-out", "");

    private final AccessPolicy policy;
    private final RequestWorkers workers = new RequestWorkers(MAX_CONNECTIONS);
    private final RequestBodies bodies =
            new RequestBodies(MAX_BODY_BYTES, MAX_CONNECTIONS * MAX_BODY_BYTES, "Too many requests are waiting");
    private final HttpServer server;

    /** The routes are by their paths. */
    public ConsoleServer(ServerSocketChannel socket, Map<String, ConsoleRoute> routes, AccessPolicy policy)
            throws IOException {
        this.policy = policy;
        HttpRouter router = new HttpRouter(URIUtil::decodePath, "There is no such page; the console is at /");
        routes.forEach((path, route) -> router.add(
                route.kind() == ConsoleRoute.Kind.ACTION ? List.of("POST") : List.of("GET", "HEAD"),
                RequestPath.exact(path),
                (request, decodedPath, parameters) ->
                        answer(route, request, parameters).thenApply(ConsoleServer::forBrowsers)));
        router.add(
                List.of("POST"),
                RequestPath.exact("/api/log-out"),
                (request, decodedPath, parameters) -> CompletableFuture.completedFuture(forBrowsers(logOut(request))));
        server = new HttpServer(socket, policy.tls(), LIMITS, router);
    }

    @Override
    public void close() {
        workers.stop();
        server.close();
    }

    private CompletableFuture<HttpReply> answer(ConsoleRoute route, Request request, Map<String, String> parameters) {
        Map<String, List<String>> query = queryOf(request);
        Executor worker = workers.of(route.kind());
        if (route.kind() == ConsoleRoute.Kind.HEALTH || route.kind() == ConsoleRoute.Kind.FILE) {
            return CompletableFuture.supplyAsync(
                    () -> route.handler().apply(new ConsoleRequest(parameters, query, "", ConsoleUser.OF_EVERYTHING)),
                    worker);
        }
        checkBrowser(route, request.getHeaders());
        ClientCredentials caller = ClientCredentials.of(request);
        RequestBodies.Share share = bodies.share();
        return share.read(request)
                .thenComposeAsync(
                        body -> policy.logins()
                                .admit(caller)
                                .thenApplyAsync(
                                        user -> route.handler()
                                                .apply(new ConsoleRequest(
                                                        parameters, query, new String(body, UTF_8), user)),
                                        worker),
                        worker)
                .exceptionallyCompose(failure -> challenge(caller, failure))
                .whenComplete((reply, failure) -> share.close());
    }

    /**
     * A page cannot make a browser forget a password. But the browser replaces it with the next one that is accepted, so this
     * path accepts only a login that is good for nothing else: no user has an empty password.
     */
    private static HttpReply logOut(Request request) {
        if (BrowserChecks.isCrossSite(request.getHeaders())) {
            throw new HttpRefusal(403, "A page of another site may not write here");
        }
        return ClientCredentials.of(request).login().filter(NOBODY::equals).isPresent()
                ? HttpReply.line(200, "OK")
                : HttpReply.line(401, "Log in as nobody to log out").with("WWW-Authenticate", BASIC_CHALLENGE);
    }

    /** A 401 has to say how to log in, which is also what makes a browser ask. */
    private static CompletableFuture<HttpReply> challenge(ClientCredentials caller, Throwable failure) {
        if (!(failure.getCause() instanceof HttpRefusal refusal) || refusal.status() != 401) {
            return CompletableFuture.failedFuture(failure);
        }
        String scheme = caller.login().orElse(null) instanceof ClientCredentials.Token
                ? "Bearer realm=\"Weir\", error=\"invalid_token\""
                : BASIC_CHALLENGE;
        return CompletableFuture.completedFuture(
                HttpReply.line(401, String.valueOf(refusal.getMessage())).with("WWW-Authenticate", scheme));
    }

    private void checkBrowser(ConsoleRoute route, HttpFields headers) {
        boolean writes = route.kind() == ConsoleRoute.Kind.ACTION;
        if (writes && BrowserChecks.isCrossSite(headers)) {
            throw new HttpRefusal(403, "A page of another site may not write here");
        } else if (writes
                && MimeTypes.getBaseType(headers.get(HttpHeader.CONTENT_TYPE)) != MimeTypes.Type.APPLICATION_JSON) {
            // No form can send this type, so it also stops the browsers that do not say where a request comes from.
            throw new HttpRefusal(415, "Send the body as application/json");
        } else if (!policy.logins().needsPasswords() && BrowserChecks.isForeignHost(headers, policy.hosts())) {
            // A browser sends a password only to the name that it was given for.
            throw new HttpRefusal(
                    421,
                    "This port does not answer to that host name. Add it to http_allowed_hosts, or for weir lag to --http-allowed-hosts");
        }
    }

    private static Map<String, List<String>> queryOf(Request request) {
        try {
            return UrlEncoded.decodeQuery(
                    requireNonNullElse(request.getHttpURI().getQuery(), ""));
        } catch (IllegalArgumentException badEscape) {
            throw HttpRefusal.badRequest("The address has a malformed % escape");
        }
    }

    private static HttpReply forBrowsers(HttpReply reply) {
        return reply.compressed()
                .with("Cache-Control", "no-store")
                .with("Content-Security-Policy", CONTENT_POLICY)
                .with("X-Content-Type-Options", "nosniff");
    }
}
