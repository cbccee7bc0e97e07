package dev.weir.harness;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.stream.Stream;

/** The JDK's HTTP client, for a node's console. */
public final class HttpCalls {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private HttpCalls() {}

    /** The body a line at a time, for one that is too large to hold without disturbing a measurement. */
    public static Stream<String> lines(String url) throws IOException, InterruptedException {
        return CLIENT.send(request(url), HttpResponse.BodyHandlers.ofLines()).body();
    }

    /** The body as Prometheus asks for it. This client has no threads of its own to take cores from a server. */
    public static byte[] gzipped(String url) throws IOException {
        URLConnection connection = URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
        connection.setRequestProperty("Accept-Encoding", "gzip");
        connection.setReadTimeout((int) PATIENCE.toMillis());
        try (InputStream body = connection.getInputStream()) {
            return body.readAllBytes();
        }
    }

    public static HttpResponse<String> get(String url) throws IOException, InterruptedException {
        return CLIENT.send(request(url), HttpResponse.BodyHandlers.ofString());
    }

    private static HttpRequest request(String url) {
        return HttpRequest.newBuilder(URI.create(url)).timeout(PATIENCE).build();
    }
}
