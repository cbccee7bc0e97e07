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
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.MimeTypes;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.URIUtil;
import org.eclipse.jetty.util.UrlEncoded;

/** Serves the console's routes. It checks each request's browser and caller, and runs the handler on a worker. */
public final class ConsoleServer implements AutoCloseable {
    private static final int MAX_BODY_BYTES = 64 * 1024;
    private static final int MAX_MOUNTED_BODY_BYTES = 3 << 20;
    private static final int ALL_BODY_BYTES = 16 << 20;
    private static final String BUSY = "Too many requests are waiting";
    /** A page runs its own scripts alone, talks to this port alone, and cannot be framed. */
    private static final String CONTENT_POLICY =
            "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

    private static final String BASIC_CHALLENGE = "Basic realm=\"Weir\", charset=\"UTF-8\"";
    private static final ClientCredentials.Login NOBODY = new ClientCredentials.Password("logged-out", "");

    private final AccessPolicy policy;
    private final RequestWorkers workers;
    private final RequestBodies bodies = new RequestBodies(MAX_BODY_BYTES, ALL_BODY_BYTES, BUSY);
    private final RequestBodies mountedBodies = new RequestBodies(MAX_MOUNTED_BODY_BYTES, ALL_BODY_BYTES, BUSY);
    private final HttpServer server;

    /** The routes are by their paths, and the APIs by the paths that they are below. */
    public ConsoleServer(
            ServerSocketChannel socket,
            Map<String, ConsoleRoute> routes,
            Map<String, MountedApi> apis,
            AccessPolicy policy,
            int maxConnections)
            throws IOException {
        this.policy = policy;
        workers = new RequestWorkers(maxConnections);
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
        apis.forEach((mount, api) -> router.add(
                HttpRouter.ANY_METHOD,
                new RequestPath(mount.isEmpty() ? "/" : mount + "{below:(?:/.*)?}"),
                (request, decodedPath, parameters) -> CompletableFuture.completedFuture(request)
                        .thenCompose(same -> answer(api, mount, request))
                        .exceptionallyCompose(failure -> refusalOf(api, request, failure))
                        .thenApply(ConsoleServer::forBrowsers)));
        server = new HttpServer(socket, policy.tls(), limitsOf(maxConnections), router);
    }

    private static HttpServer.Limits limitsOf(int maxConnections) {
        return new HttpServer.Limits(
                maxConnections,
                // Room for as large a token as the Kafka port takes.
                24 * 1024,
                // Longer than the usual time between scrapes, so that Prometheus keeps its connection.
                Duration.ofSeconds(90),
                Math.max(32 << 20, Runtime.getRuntime().maxMemory() / 16));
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

    /** The body may be large, so it is read only for a caller who has been admitted. */
    private CompletableFuture<HttpReply> answer(MountedApi api, String mount, Request request) {
        HttpFields headers = request.getHeaders();
        if (!request.getMethod().equals("GET") && BrowserChecks.isCrossSite(headers)) {
            throw new HttpRefusal(403, "A page of another site may not write here");
        } else if (request.getMethod().equals("POST") && BrowserChecks.mayBeForm(headers)) {
            throw new HttpRefusal(415, "Send the body as application/json");
        }
        checkHost(headers);
        List<String> path = segmentsOf(request.getHttpURI().getPath(), mount.isEmpty() ? 0 : 1);
        Map<String, List<String>> query = queryOf(request);
        ClientCredentials caller = ClientCredentials.of(request);
        Executor worker = workers.of(ConsoleRoute.Kind.MOUNTED);
        RequestBodies.Share share = mountedBodies.share();
        return CompletableFuture.completedFuture(caller)
                .thenComposeAsync(policy.logins()::admit, worker)
                .thenCompose(user -> share.read(request)
                        .thenApplyAsync(
                                body -> api.answer(
                                        request.getMethod(),
                                        path,
                                        new ConsoleRequest(Map.of(), query, textOf(body), user)),
                                worker))
                .whenComplete((reply, failure) -> share.close());
    }

    /** Each is decoded on its own, since it may hold an escaped slash. */
    private static List<String> segmentsOf(String path, int skipped) {
        try {
            return Stream.of(path.replaceFirst("/$", "").split("/", -1))
                    .skip(1L + skipped)
                    .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8))
                    .toList();
        } catch (IllegalArgumentException badEscape) {
            throw HttpRefusal.badRequest("The address has a malformed % escape");
        }
    }

    private static String textOf(byte[] body) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString();
        } catch (CharacterCodingException malformed) {
            throw HttpRefusal.badRequest("The body is not in UTF-8");
        }
    }

    private static CompletableFuture<HttpReply> refusalOf(MountedApi api, Request request, Throwable failure) {
        if (!(failure.getCause() instanceof HttpRefusal refusal)) {
            return CompletableFuture.failedFuture(failure);
        }
        HttpReply reply = api.refusal(refusal.status(), String.valueOf(refusal.getMessage()));
        return CompletableFuture.completedFuture(
                refusal.status() == 401
                        ? reply.with("WWW-Authenticate", schemeFor(ClientCredentials.of(request)))
                        : reply);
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

        return CompletableFuture.completedFuture(
                HttpReply.line(401, String.valueOf(refusal.getMessage())).with("WWW-Authenticate", schemeFor(caller)));
    }

    private static String schemeFor(ClientCredentials caller) {
        return caller.login().orElse(null) instanceof ClientCredentials.Token
                ? "Bearer realm=\"Weir\", error=\"invalid_token\""
                : BASIC_CHALLENGE;
    }

    private void checkBrowser(ConsoleRoute route, HttpFields headers) {
        boolean writes = route.kind() == ConsoleRoute.Kind.ACTION;
        if (writes && BrowserChecks.isCrossSite(headers)) {
            throw new HttpRefusal(403, "A page of another site may not write here");
        } else if (writes
                && MimeTypes.getBaseType(headers.get(HttpHeader.CONTENT_TYPE)) != MimeTypes.Type.APPLICATION_JSON) {
            // No form can send this type, so it also stops the browsers that do not say where a request comes from.
            throw new HttpRefusal(415, "Send the body as application/json");
        }
        checkHost(headers);
    }

    private void checkHost(HttpFields headers) {
        if (!policy.logins().needsPasswords() && BrowserChecks.isForeignHost(headers, policy.hosts())) {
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
