package dev.weir.cli.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.WeirCommand;
import dev.weir.cli.terminal.StopRequest;
import dev.weir.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineCommandsTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final StopRequest stop = new StopRequest();

    @TempDir
    Path directory;

    private int weir(String input, String... args) {
        InputStream in = new ByteArrayInputStream(input.getBytes(UTF_8));
        return WeirCommand.run(
                new Terminal(in, out, new PrintStream(err, true, UTF_8), () -> false, Map.of(), stop), args);
    }

    private String config(String yaml) throws IOException {
        return Files.writeString(directory.resolve("config.yaml"), yaml).toString();
    }

    @Test
    void bloblPrintsStringsRawAndTheRestAsJsonAndGoesOnAfterABadLine() {
        String input = "{\"v\":\"a b\"}\r\n\nnot json\n{\"v\":{\"k\":[1]}}\n{}";

        assertThat(weir(input, "blobl", "root = this.v | deleted()\nlet parsed = this"))
                .isEqualTo(1);
        assertThat(out.toString(UTF_8)).isEqualTo("a b\n{\"k\":[1]}\n");
        assertThat(err.toString(UTF_8)).startsWith("weir: input line 3: ").hasLineCount(1);
    }

    @Test
    void bloblCountsTheExamplesThatPassAndNamesTheRest() throws IOException {
        String examples = config("""
            {"name": "a.1", "mapping": "root.n = counter()", "input": "", "output": "{ \\"n\\": 1 }", "flags": ["stateful"]}
            {"name": "a.2", "mapping": "root.n = counter()", "input": "", "output": "{\\"n\\":2}", "flags": ["stateful"]}
            {"name": "gone", "mapping": "root = deleted()", "input": "", "output": "", "flags": ["deleted"]}
            {"name": "fails", "mapping": "root = throw(\\"no\\")", "input": "", "output": "line 1: no", "error": true}
            {"name": "wrong", "mapping": "root = 1", "input": "", "output": "2"}
            {"name": "odd", "mapping": "root = this.geoip_city()", "input": "", "output": "", "rare": true}
            """);

        assertThat(weir("", "blobl", "--examples", examples)).isEqualTo(1);
        assertThat(out.toString(UTF_8)).isEqualTo("4 of 5 examples pass\n0 of 1 rare examples pass\n");
        assertThat(err.toString(UTF_8))
                .contains("wrong: gives 1, not 2", "odd (rare): does not compile")
                .hasLineCount(2);
    }

    @Test
    void testRunsInlineTestsAndThoseBesideAConfig() throws IOException {
        String tests = "tests: [{name: %s, input_batch: [content: a], output_batches: [[content_equals: %1$s]]}]";
        String file =
                config("pipeline: {processors: [mapping: root = content().uppercase()]}\n" + tests.formatted("A"));

        assertThat(weir("", "test", file)).isZero();
        Files.writeString(directory.resolve("config_benthos_test.yaml"), tests.formatted("B"));
        assertThat(weir("", "test", directory.resolve("...").toString())).isEqualTo(1);
        assertThat(out.toString(UTF_8)).contains("expected 'B', but got 'A'").endsWith("1 passed, 1 failed\n");
        assertThat(weir("", "test", "../../examples/quickstart")).isZero();
        assertThat(weir("", "test", "../../examples/earthquakes")).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFiniteInputWithAFailedMessageEndsWithOne(boolean replays) throws IOException {
        Path written = directory.resolve("written");
        String file = config("""
    input: {generate: {count: 3, interval: '', mapping: root = counter(), auto_replay_nacks: %s}}
    pipeline: {processors: [mapping: 'root = if this == 2 { throw("no") }']}
    output: {file: {path: '%s'}}
    http: {enabled: false}""".formatted(replays, written));

        assertThat(weir("", "run", file)).isEqualTo(1);
        assertThat(written).hasContent("1\n3\n");
    }

    @Test
    void lintAndRunReportEveryProblemWithItsPlace() throws IOException {
        String file = config("input: {stdn: {}}\noutput: {gcp_pubsub: {}}\n");
        for (String command : List.of("lint", "run")) {
            err.reset();

            assertThat(weir("", command, file)).isEqualTo(2);
            assertThat(err.toString(UTF_8).lines())
                    .satisfiesExactly(
                            first -> assertThat(first)
                                    .startsWith(file + ":1:9: error")
                                    .endsWith("did you mean 'stdin'?"),
                            second -> assertThat(second).contains(":2:10: error", "unsupported"));
        }
    }

    @Test
    void runServesItsEndpointsAndDrainsAHalfFullBatchWhenAskedToStop() throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path written = directory.resolve("written");
        String file = config("""
                input: {generate: {mapping: root = counter(), interval: 10m, batch_size: 3}}
                output:
                  broker:
                    batching: {count: 500, period: 10m}
                    outputs: [file: {path: '%s'}]
                """.formatted(written));
        Future<Integer> exitCode = CompletableFuture.supplyAsync(
                () -> weir("", "run", "-c", file, "--set", "http.address=127.0.0.1:" + port),
                task -> new Thread(task).start());
        try {
            String received = "input_received{label=\"\",path=\"root.input\"} 3.0";
            for (int tries = 0; !get(port, "/benthos/metrics").contains(received); tries++) {
                assertThat(tries).as("tries to see the records in the metrics").isLessThan(1000);
                Thread.sleep(30);
            }
            assertThat(get(port, "/ping")).isEqualTo("pong");
            assertThat(written).doesNotExist();
        } finally {
            stop.send();
        }

        assertThat(exitCode.get(30, TimeUnit.SECONDS)).isZero();
        assertThat(written).hasContent("1\n2\n3\n");
    }

    private static String get(int port, String path) {
        try (InputStream body =
                URI.create("http://127.0.0.1:" + port + path).toURL().openStream()) {
            return new String(body.readAllBytes(), UTF_8);
        } catch (IOException notYet) {
            return "";
        }
    }
}
