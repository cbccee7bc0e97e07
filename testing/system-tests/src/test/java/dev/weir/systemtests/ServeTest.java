package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weir.embedded.Weir;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.HttpCalls;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import dev.weir.log.disk.Checksums;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How {@code weir serve} starts, refuses to start, and stops. */
class ServeTest {
    private static final Program WEIR = WeirProcess.fromClassPath();

    @TempDir
    Path directory;

    private static Program serve(Path dataDir, String address) {
        return WEIR.with("serve", "--data-dir", dataDir.toString(), "--listen", address, "--http", "127.0.0.1:0");
    }

    private static void assertRefuses(Program serve, int exitCode, String... words) throws Exception {
        Program.Result result = serve.run();

        assertThat(result.err()).startsWith("weir: ").contains(words).hasLineCount(1);
        assertThat(result.exitCode()).isEqualTo(exitCode);
        assertThat(result.out()).isEmpty();
    }

    @Test
    void sigtermClosesCleanlyWithClientsStillConnected() throws Exception {
        try (BrokerProcess weir = WeirProcess.serve(WEIR, directory)) {
            weir.start();
            var partition = new TopicPartition("kept", 0);
            Topics.write(weir.clients(), partition, "none", List.of("a"));
            try (var tailing = weir.clients().consumer(Map.of())) {
                tailing.assign(List.of(partition));
                Topics.take(tailing, 1);

                assertThat(weir.stop()).isZero();
            }
            assertThat(weir.log())
                    .contains(weir.bootstrapServers(), directory.resolve("data").toString(), "after fsync")
                    .endsWith("Stopped\n");
            assertThat(weir.log().lines()).hasSizeLessThan(10).allMatch(line -> line.contains(" INFO "));

            weir.start();
            assertThat(Topics.read(weir.clients(), partition)).containsExactly("a");
        }
    }

    @Test
    void settingsReachTheNodeFromFileAndEnvironment() throws Exception {
        Path file = Files.writeString(
                directory.resolve("weir.yaml"), "log_format: json\nauto_create_topics_enabled: false\n");
        Program program = WEIR.withVariable("WEIR_DEFAULT_TOPIC_PARTITIONS", "7");
        try (BrokerProcess weir = WeirProcess.serve(program, directory, "--config", file.toString())) {
            weir.start();

            assertThat(new CliFixture(weir).out("topic create wide")).containsPattern("wide +7 ");
            assertThat(WEIR.with("topic", "produce", "missing", "--timeout", "3", "-b", weir.bootstrapServers())
                            .run("a")
                            .err())
                    .isEqualTo("weir: Topic 'missing' does not exist\n");
            assertThat(weir.log().lines())
                    .isNotEmpty()
                    .allMatch(line -> line.matches("\\{\"time\":\".*\"level\":\"info\".*}"));
        }
    }

    @Test
    void aPortOrDirectoryInUseIsNamedAndItsOwnerIsUnharmed() throws Exception {
        try (BrokerProcess first = WeirProcess.serve(WEIR, directory)) {
            first.start();
            new CliFixture(first).out("topic create kept");

            assertRefuses(
                    serve(directory.resolve("other"), first.bootstrapServers()), 1, first.bootstrapServers(), "in use");
            assertRefuses(
                    serve(directory.resolve("data"), "127.0.0.1:0"),
                    1,
                    directory.resolve("data").toString(),
                    "locked");
            String http = WeirProcess.httpUrl(first).replace("http://", "");
            assertRefuses(
                    WEIR.with(
                            "serve",
                            "--data-dir",
                            directory.resolve("other").toString(),
                            "--listen",
                            "127.0.0.1:0",
                            "--http",
                            http),
                    1,
                    "HTTP on " + http,
                    "in use");
            assertThat(HttpCalls.get("http://" + http + "/ready").statusCode()).isEqualTo(200);
            assertThat(new CliFixture(first).out("topic list")).contains("kept");
        }
    }

    @Test
    void nothingOfHttpOrPrometheusLoadsUntilItIsAskedFor() throws Exception {
        Path classes = directory.resolve("classes.log");
        Program logging = WEIR.withVariable("JDK_JAVA_OPTIONS", "-Xlog:class+load:file=" + classes);
        String[] heavy = {
            "org.eclipse.jetty.", "io.prometheus.metrics.expositionformats.", "io.prometheus.metrics.model.snapshots."
        };
        try (BrokerProcess weir = WeirProcess.serve(logging, directory)) {
            weir.start();
            Topics.write(weir.clients(), new TopicPartition("first", 0), "none", List.of("a"));
            assertThat(Files.readString(classes)).doesNotContain(heavy);

            assertThat(HttpCalls.get(WeirProcess.httpUrl(weir) + "/metrics").body())
                    .contains("weir_lag_up 1");
            assertThat(Files.readString(classes)).contains(heavy);
        }
    }

    @Test
    void aNewerFormatIsNamedAndLeftAlone() throws Exception {
        Weir.builder().dataDir(directory).start().close();
        Path node = directory.resolve("node");
        byte[] newer = ByteBuffer.wrap(Files.readAllBytes(node))
                .putInt(Integer.BYTES, 999)
                .array();
        int crcAt = newer.length - Integer.BYTES;
        ByteBuffer.wrap(newer).putInt(crcAt, Checksums.of(ByteBuffer.wrap(newer), 0, crcAt));
        Files.write(node, newer);

        assertRefuses(serve(directory, "127.0.0.1:0"), 1, "999", "newer");
        assertThat(node).hasBinaryContent(newer);
    }

    @Test
    void aFileInPlaceOfTheDirectoryIsNamed() throws Exception {
        Path file = Files.createFile(directory.resolve("file"));

        assertRefuses(serve(file, "127.0.0.1:0"), 1, file.toString(), "directory");
    }

    @Test
    void anUnknownSettingIsNamedBeforeAnythingIsCreated() throws Exception {
        Program serve =
                serve(directory.resolve("data"), "127.0.0.1:0").withVariable("WEIR_FETCH_READ_STRATEGI", "polling");

        assertRefuses(serve, 2, "WEIR_FETCH_READ_STRATEGI", "did you mean 'fetch_read_strategy'");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aPortThatIsOpenToOtherMachinesIsRefusedBeforeAnythingIsCreated() throws Exception {
        Path data = directory.resolve("data");

        assertRefuses(serve(data, "0.0.0.0:0"), 2, "Kafka port 0.0.0.0:0", "enable_sasl=true", "allow_anonymous=true");
        assertRefuses(
                serve(data, "127.0.0.1:0").with("--node-id=1", "--peers=1@127.0.0.1:1", "--peer-listen=0.0.0.0:0"),
                2,
                "peer port",
                "peer_tls_cert_file",
                "allow_anonymous=true");
        assertThatIllegalArgumentException()
                .isThrownBy(Weir.builder().dataDir(data).http("0.0.0.0:0")::start)
                .withMessageContainingAll("HTTP port", "enable_sasl=true", "allow_anonymous=true");
        assertThat(directory).isEmptyDirectory();
    }
}
