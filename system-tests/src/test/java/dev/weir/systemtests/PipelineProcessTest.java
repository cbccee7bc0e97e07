package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PipelineProcessTest extends PipelineProcessContract {
    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory);
    }

    @Test
    void aHostNameWithAnUnderscoreIsResolvedAndSentAsWritten() throws Exception {
        Path hosts = Files.writeString(directory.resolve("hosts"), "127.0.0.1 order_service\n");
        Path config = Files.writeString(directory.resolve("call.yaml"), """
            input: {generate: {count: 1, mapping: root = 1}}
            pipeline: {processors: [http: {url: 'http://order_service:${PORT}/orders'}]}
            http: {enabled: false}""");
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/orders", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody()
                    .write(exchange.getRequestHeaders().getFirst("Host").getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        try {
            int port = server.getAddress().getPort();
            Program weir = WeirProcess.fromClassPath()
                    .withVariable("JDK_JAVA_OPTIONS", "-Djdk.net.hosts.file=" + hosts)
                    .withVariable("PORT", "" + port);

            assertThat(weir.with("run", "--log.level", "error", config.toString())
                            .run()
                            .orThrow())
                    .isEqualTo("order_service:" + port + "\n");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void aReaderThatLeavesEndsTheRun() throws Exception {
        Path config = Files.writeString(
                directory.resolve("endless.yaml"),
                "input: {generate: {interval: 1ms, mapping: root = 1}}\nhttp: {enabled: false}\nshutdown_timeout: 1h");
        String[] weir = WeirProcess.fromClassPath()
                .with("run", "--log.level", "error", config.toString())
                .command()
                .toArray(String[]::new);

        assertThat(Program.of("bash", "-c", "set -o pipefail; \"$@\" | head -n 1", "-")
                        .with(weir)
                        .run()
                        .orThrow())
                .isEqualTo("1\n");
    }
}
