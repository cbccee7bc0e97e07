package dev.weir.connectors.aws;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.bloblang.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A loopback server in place of an AWS service, for what the local servers let pass. Kinesis clients speak JSON to it. */
public final class MockAws implements AutoCloseable {
    private static final String CBOR = "aws.cborEnabled";

    /** The body has one byte in each character. */
    public record Call(String method, String target, Headers headers, String body) {
        public String header(String name) {
            return headers.getFirst(name);
        }

        public Map<?, ?> json() {
            return (Map<?, ?>) Json.parse(body.getBytes(ISO_8859_1));
        }
    }

    public interface Script {
        /** Returns the body of a success: text, or a value to send as JSON. */
        Object answer(Call call) throws InterruptedException;
    }

    public final List<Call> calls = new CopyOnWriteArrayList<>();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final ExecutorService threads = Executors.newCachedThreadPool();

    public MockAws(Script script) throws IOException {
        server.createContext("/", exchange -> answer(exchange, script));
        server.setExecutor(threads);
        server.start();
        System.setProperty(CBOR, "false");
    }

    public String endpoint() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** The fields by which a component reaches it. */
    public String fields() {
        return "endpoint: '%s', region: us-east-1, credentials: {id: weir, secret: weir-test-secret}"
                .formatted(endpoint());
    }

    @Override
    public void close() {
        System.clearProperty(CBOR);
        server.stop(0);
        threads.shutdownNow();
    }

    private void answer(HttpExchange exchange, Script script) throws IOException {
        try (exchange) {
            Call call = new Call(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders(),
                    new String(exchange.getRequestBody().readAllBytes(), ISO_8859_1));
            calls.add(call);
            byte[] body = Json.toBytes(script.answer(call));
            exchange.sendResponseHeaders(200, body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        } catch (InterruptedException e) {
            // The test is over.
        }
    }
}
