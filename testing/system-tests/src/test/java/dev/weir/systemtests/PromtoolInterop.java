package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.bloblang.Json;
import dev.weir.harness.Checkout;
import dev.weir.harness.HttpCalls;
import dev.weir.harness.Ports;
import dev.weir.harness.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Prometheus's own checker, on what Weir serves and ships. */
class PromtoolInterop {
    private static final Program PROMTOOL = Program.of(Provided.promtool().toString());
    private static final Path MONITORING = Checkout.root().resolve("monitoring");

    @TempDir
    Path directory;

    @Test
    void aNodesMetricsAreClean() throws Exception {
        try (BusyNode node = new BusyNode(directory, "true")) {
            assertThat(PROMTOOL.with("check", "metrics").run(node.get("/metrics")))
                    .isEqualTo(new Program.Result(0, "", ""));
        }
    }

    @Test
    void weirRunIsFaultedOnlyForTheUnitInBenthosNames() throws Exception {
        String address = Ports.LOOPBACK + ":" + Ports.free();
        Path config = Files.writeString(directory.resolve("pipeline.yaml"), """
                http: {address: '%s'}
                input: {generate: {interval: 10ms, mapping: 'root = 1'}}
                pipeline: {processors: [mapping: 'root = this + 1']}
                output: {drop: {}}
                """.formatted(address));
        RunningCommand running = new RunningCommand("run", config.toString());
        try (running) {
            String metrics = await().atMost(Topics.PATIENCE)
                    .ignoreExceptions()
                    .until(
                            () -> HttpCalls.get("http://" + address + "/metrics")
                                    .body(),
                            text -> text.contains("output_latency_ns"));
            assertThat(PROMTOOL.with("check", "metrics").run(metrics).err().lines())
                    .isNotEmpty()
                    .allMatch(
                            line -> line.matches("\\w+_latency_ns metric names should not contain abbreviated units"));
        }
    }

    @Test
    void eachAlertFiresForItsCaseAlone() throws Exception {
        assertThat(PROMTOOL.with(
                                "test",
                                "rules",
                                MONITORING.resolve("alerts.test.yaml").toString())
                        .run()
                        .orThrow())
                .contains("SUCCESS");
    }

    @ParameterizedTest
    @ValueSource(strings = {"grafana-dashboard.json", "grafana-cluster-dashboard.json"})
    void everyQueryOfADashboardParses(String name) throws Exception {
        Map<?, ?> dashboard = (Map<?, ?>) Json.parse(Files.readAllBytes(MONITORING.resolve(name)));
        List<String> rules = ((List<?>) dashboard.get("panels"))
                .stream()
                        .flatMap(panel -> Stream.ofNullable((List<?>) ((Map<?, ?>) panel).get("targets")))
                        .flatMap(List::stream)
                        .map(target ->
                                ((Map<?, ?>) target).get("expr").toString().replace("$__rate_interval", "1m"))
                        .toList();
        StringBuilder file = new StringBuilder("groups:\n- name: dashboard\n  rules:\n");
        for (int i = 0; i < rules.size(); i++) {
            file.append("  - {record: query%d, expr: '%s'}\n".formatted(i, rules.get(i)));
        }
        Path written = Files.writeString(directory.resolve("rules.yaml"), file);
        assertThat(rules).hasSizeGreaterThan(15);
        assertThat(PROMTOOL.with("check", "rules", written.toString()).run().orThrow())
                .contains(rules.size() + " rules found");
    }
}
