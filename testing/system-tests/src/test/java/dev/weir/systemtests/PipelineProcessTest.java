package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Ports;
import dev.weir.harness.Program;
import dev.weir.harness.TlsIdentity;
import dev.weir.harness.WeirProcess;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipelineProcessTest extends PipelineProcessContract {
    @Test
    void aConfigLoadsOnlyTheFamiliesThatItNames(@TempDir Path directory) throws Exception {
        Path config = Files.writeString(directory.resolve("copy.yaml"), "http: {enabled: false}");
        Path loaded = directory.resolve("classes");

        String out = WeirProcess.fromClassPath()
                .withVariable("JAVA_TOOL_OPTIONS", "-Xlog:class+load:file=" + loaded)
                .with("run", config.toString())
                .run("a\n")
                .orThrow();

        assertThat(out).isEqualTo("a\n");
        assertThat(Files.readAllLines(loaded))
                .map(line -> line.replaceAll(".*] | source:.*", ""))
                .contains("dev.weir.connectors.file.StdinInput")
                .noneMatch(
                        name -> name.matches(
                                "dev.weir.connectors.(kafka|kinesis|s3|aws|sql|cdc|search|mongodb)..*(?<!Components)|(software.amazon|org.postgresql|org.mariadb|com.mongodb|org.bson|org.eclipse.jetty.client).*"));
    }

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
    void jettyLoadsOnlyForAConfigThatUsesIt() throws Exception {
        Path classes = directory.resolve("classes.log");
        Path config =
                Files.writeString(directory.resolve("plain.yaml"), "input: {generate: {count: 1, mapping: root = 1}}");
        Program weir = WeirProcess.fromClassPath().withVariable("JDK_JAVA_OPTIONS", "-Xlog:class+load:file=" + classes);

        weir.with("run", "--set", "http.enabled=false", config.toString()).run().orThrow();
        assertThat(Files.readString(classes)).contains("dev.weir.pipeline").doesNotContain("org.eclipse.jetty");
        weir.with("run", "--set", "http.address=127.0.0.1:" + Ports.free(), config.toString())
                .run()
                .orThrow();
        assertThat(Files.readString(classes)).contains("org.eclipse.jetty");
    }

    @Test
    void anHttpsServerMustBeTrustedUnderItsNameAndCannotRedirectToPlainHttp() throws Exception {
        TlsIdentity.create(directory, "web");
        Path store = directory.resolve("web.p12");
        char[] password = TlsIdentity.STORE_PASSWORD.toCharArray();
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(store.toFile(), password), password);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/", exchange -> {
            exchange.getResponseHeaders()
                    .set("Location", "http://127.0.0.1:" + server.getAddress().getPort());
            exchange.sendResponseHeaders(exchange.getRequestURI().getPath().equals("/moved") ? 307 : 200, -1);
            exchange.close();
        });
        Path config = Files.writeString(directory.resolve("tls.yaml"), """
            pipeline: {processors: [http: {url: 'https://${! content() }', retries: 0}, mapping: 'root = error().or("fine")', catch: []]}
            http: {enabled: false}""");
        server.start();
        try {
            Program weir = WeirProcess.fromClassPath().with("run", "--log.level", "none", config.toString());
            String places = "127.0.0.1:%d\nlocalhost:%1$d\n127.0.0.1:%1$d/moved\n"
                    .formatted(server.getAddress().getPort());
            Program trusting = weir.withVariable(
                    "JDK_JAVA_OPTIONS",
                    "-Djavax.net.ssl.trustStore=%s -Djavax.net.ssl.trustStorePassword=%s"
                            .formatted(store, TlsIdentity.STORE_PASSWORD));

            assertThat(weir.run(places).orThrow().lines()).hasSize(3).allMatch(line -> line.contains("PKIX"));
            assertThat(trusting.run(places).orThrow().lines())
                    .satisfiesExactly(
                            line -> assertThat(line).isEqualTo("fine"),
                            line -> assertThat(line).contains("No name matching localhost"),
                            line -> assertThat(line).contains("is not encrypted"));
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
