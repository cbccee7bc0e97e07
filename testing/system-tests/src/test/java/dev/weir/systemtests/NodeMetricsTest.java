package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.embedded.Weir;
import dev.weir.harness.Checkout;
import dev.weir.harness.Clients;
import dev.weir.harness.HttpCalls;
import dev.weir.lag.LagFigure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A node's {@code /metrics}, and the files and the page that speak of it. */
class NodeMetricsTest {
    private static final Pattern NAME = Pattern.compile("\\b(weir|jvm|process)_[a-z_]*[a-z]\\b");
    private static String metrics;
    private static String narrow;

    @BeforeAll
    static void scrape(@TempDir Path directory) throws Exception {
        try (BusyNode node = new BusyNode(directory, "true")) {
            metrics = node.get("/metrics");
            assertThat(node.get("/health") + node.get("/ready")).isEqualTo("OK\nOK\n");
        }
        try (BusyNode node = new BusyNode(directory, "false")) {
            narrow = node.get("/metrics");
        }
    }

    private static Set<String> namesIn(String text) {
        return NAME.matcher(text).results().map(match -> match.group()).collect(Collectors.toSet());
    }

    private static Set<String> namesInFile(String file) throws IOException {
        return namesIn(Files.readString(Checkout.root().resolve(file)));
    }

    private static double valueOf(String seriesStart) {
        return metrics.lines()
                .filter(line -> line.startsWith(seriesStart))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .max()
                .orElseThrow(() -> new AssertionError(seriesStart + " is missing from " + metrics));
    }

    @Test
    void everyFieldOfARowIsASeries() {
        assertThat(namesIn(metrics))
                .containsAll(LagFigure.OF_A_PARTITION.stream()
                        .filter(figure -> !LagFigure.OF_A_SHARE_GROUP.contains(figure))
                        .map(figure -> "weir_group_" + figure.field())
                        .toList())
                .contains("weir_group_committed_offset", "weir_group_end_offset", "weir_group_status");
        assertThat(valueOf("weir_partition_produced_records_total{partition=\"0\",topic=\"out\"}"))
                .isEqualTo(1000);
        assertThat(valueOf("weir_partition_production_rate{partition=\"0\",topic=\"out\"}"))
                .isPositive();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "weir_broker_requests_total{api=\"Produce\"}",
                "weir_broker_request_duration_seconds_sum{api=\"Produce\"}",
                "weir_broker_fsync_duration_seconds_sum{file=\"journal\"}",
                "weir_broker_fetch_partition_reads_total",
                "weir_broker_connections",
                "weir_broker_disk_used_bytes{file=\"journal\"}",
                "weir_broker_disk_free_bytes",
                "weir_broker_buffer_bytes",
                "weir_broker_client_state_limit_bytes",
                "weir_broker_sent_bytes_total{api=\"Fetch\"}",
                "weir_broker_errors_total{api=\"Produce\",error=\"MESSAGE_TOO_LARGE\"}",
                "weir_topic_received_bytes_total{topic=\"in\"}",
                "weir_topic_sent_bytes_total{topic=\"in\"}",
                "weir_topic_errors_total{api=\"Produce\",error=\"MESSAGE_TOO_LARGE\",topic=\"tiny\"}",
                "weir_node_ready",
                "weir_node_partitions_led",
                "weir_cluster_node_up{",
                "jvm_memory_used_bytes{area=\"heap\"}",
                "jvm_threads_current",
                "process_open_fds"
            })
    void theBrokerCountsItsWork(String series) {
        assertThat(valueOf(series)).isPositive();
    }

    @Test
    void aFetchIsParkedAndThenWoken() throws Exception {
        try (Weir weir = Weir.builder().http("127.0.0.1:0").start()) {
            Clients clients = new Clients(weir.bootstrapServers());
            List<TopicPartition> partitions = clients.createTopic("quiet", 1, Map.of());
            Callable<String> scrape =
                    () -> HttpCalls.get(weir.httpUrl() + "/metrics").body();
            var consumer = clients.consumer(Map.of("fetch.max.wait.ms", 120_000, "request.timeout.ms", 150_000));
            try {
                consumer.assign(partitions);
                await().atMost(Topics.PATIENCE).pollInSameThread().untilAsserted(() -> {
                    consumer.poll(Duration.ofMillis(10));
                    assertThat(scrape.call())
                            .contains("weir_broker_parked_fetches 1.0", "weir_broker_fetch_wakeups_total 0.0");
                });
                Topics.write(clients, partitions.get(0), "none", List.of("a"));
                Topics.take(consumer, 1);
                assertThat(scrape.call()).contains("weir_broker_fetch_wakeups_total 1.0");
            } finally {
                // Or it would wait for its next fetch.
                consumer.close(CloseOptions.timeout(Duration.ZERO));
            }
        }
    }

    @Test
    void aNodeInATestServesNoHttpUnlessAsked() {
        try (Weir weir = Weir.start()) {
            assertThatThrownBy(weir::httpUrl).hasMessageContaining("serves no HTTP");
        }
    }

    @Test
    void pipelinesHaveConventionalNamesAndUnits() {
        assertThat(valueOf("weir_pipeline_output_sent_total{")).isEqualTo(1000);
        assertThat(valueOf("weir_pipeline_processor_error_total{")).isEqualTo(1);
        assertThat(valueOf("weir_pipeline_ready{stream=\"copy\"}")).isEqualTo(1);
        assertThat(valueOf("weir_pipeline_output_latency_seconds{"))
                .isStrictlyBetween(0.0, (double) Topics.PATIENCE.toSeconds());
    }

    @Test
    void aSettingDropsEverySeriesOfAPartition() {
        assertThat(narrow).contains("weir_group_topic_wait_seconds{").doesNotContain("partition=");
    }

    @Test
    void alertsNameOnlyMetricsThatExistEvenThen() throws IOException {
        assertThat(namesInFile("monitoring/alerts.yaml")).hasSizeGreaterThan(10).isSubsetOf(namesIn(narrow));
    }

    @Test
    void everyAlertHasACaseThatRaisesIt() throws IOException {
        Path monitoring = Checkout.root().resolve("monitoring");
        String cases = Files.readString(monitoring.resolve("alerts.test.yaml"));
        assertThat(Pattern.compile("- alert: (\\w+)")
                        .matcher(Files.readString(monitoring.resolve("alerts.yaml")))
                        .results())
                .hasSizeGreaterThan(20)
                .allSatisfy(alert -> assertThat(cases).contains("alertname=\"" + alert.group(1) + "\""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"grafana-dashboard.json", "grafana-cluster-dashboard.json"})
    void theDashboardsNameOnlyMetricsThatExist(String file) throws IOException {
        assertThat(namesInFile("monitoring/" + file)).hasSizeGreaterThan(15).isSubsetOf(namesIn(metrics));
    }

    @Test
    void thePageListsTheBrokersMetricsAndInventsNone() throws IOException {
        Set<String> families = namesIn(
                metrics.lines().filter(line -> line.startsWith("# TYPE")).collect(Collectors.joining("\n")));
        Set<String> documented = namesInFile("docs/operating/metrics.md");
        // This node has nothing to estimate.
        assertThat(documented).filteredOn(name -> !name.endsWith("_estimated")).isSubsetOf(families);
        assertThat(families)
                .filteredOn(name -> !name.matches("(weir_group|weir_pipeline|jvm|process)_.*"))
                .isSubsetOf(documented);
    }
}
