package dev.weir.harness;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;

/** One node of OpenSearch on loopback, from the libraries that {@code testing/harness/opensearch} fetches. It has no security. */
public record OpenSearchServer(RunningProgram program, int port) implements RestartableServer, AutoCloseable {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public static OpenSearchServer start(Path directory, String... jvmOptions)
            throws IOException, InterruptedException {
        int port = Ports.free();
        RunningProgram running = Program.of(Checkout.java(), "-Xmx768m", "-XX:+UseSerialGC")
                .with(jvmOptions)
                .with("-cp", Checkout.classPathOf("opensearch"))
                .with(Checkout.root()
                        .resolve("testing/harness/opensearch/OpenSearchNode.java")
                        .toString())
                .with("path.home=" + directory.resolve("opensearch"), "discovery.type=single-node")
                .with("network.host=" + Ports.LOOPBACK, "http.port=" + port, "transport.port=" + Ports.free())
                .with(
                        "cluster.routing.allocation.disk.threshold_enabled=false",
                        "indices.breaker.total.use_real_memory=false")
                .start(directory.resolve("opensearch.log"));
        OpenSearchServer server = new OpenSearchServer(running, port);
        server.awaitShards();
        return server;
    }

    @Override
    public void restart() throws IOException, InterruptedException {
        program.start();
        awaitShards();
    }

    public String url() {
        return "http://" + Ports.LOOPBACK + ":" + port;
    }

    /** The body of an answer that says that it succeeded. */
    public String call(String verb, String path, String json) throws IOException, InterruptedException {
        HttpResponse<String> answer = CLIENT.send(
                HttpRequest.newBuilder(URI.create(url() + path))
                        .timeout(RunningProgram.PATIENCE)
                        .header("Content-Type", "application/json")
                        .method(verb, HttpRequest.BodyPublishers.ofString(json))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        if (answer.statusCode() / 100 != 2) {
            throw new IOException(verb + " " + path + ": " + answer.body());
        }
        return answer.body();
    }

    @Override
    public void close() {
        program.close();
    }

    private void awaitShards() throws IOException, InterruptedException {
        program.awaitPort(port);
        call("GET", "/_cluster/health?wait_for_status=yellow&timeout=2m&cluster_manager_timeout=2m", "");
    }
}
