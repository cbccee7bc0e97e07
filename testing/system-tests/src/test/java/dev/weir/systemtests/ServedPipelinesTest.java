package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.bloblang.Json;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Checkout;
import dev.weir.harness.HttpCalls;
import dev.weir.harness.WeirProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code weir serve --pipelines}, as a process. */
class ServedPipelinesTest {
    @TempDir
    Path directory;

    private BrokerProcess serve(Path pipelines) throws Exception {
        BrokerProcess node =
                WeirProcess.serve(WeirProcess.fromClassPath(), directory, "--pipelines", pipelines.toString());
        node.start();
        return node;
    }

    private static String copy(String to, String mapping) {
        return """
                input: {kafka_franz: {topics: [in], consumer_group: %s}}
                pipeline: {ordering: partition, processors: [mapping: '%s']}
                output: {kafka_franz: {topic: %1$s}}
                """.formatted(to, mapping);
    }

    private static void awaitLog(BrokerProcess node, String text, int times) {
        await().atMost(Topics.PATIENCE)
                .untilAsserted(() -> assertThat(node.log().lines().filter(line -> line.contains(text)))
                        .as(node.log())
                        .hasSize(times));
    }

    private static void awaitRecords(BrokerProcess node, String topic, String... values) {
        await().atMost(Topics.PATIENCE)
                .untilAsserted(() -> assertThat(Topics.read(node.clients(), new TopicPartition(topic, 0)))
                        .containsExactly(values));
    }

    @Test
    void theQuickstartClassifiesEveryEarthquakeInItsNetworksOrder() throws Exception {
        List<String> events = Earthquakes.lines();
        try (BrokerProcess node = serve(Checkout.root().resolve("examples/quickstart"))) {
            await().atMost(Topics.PATIENCE)
                    .until(() -> Topics.committed(node.clients(), "quickstart") == events.size());

            List<String> classified = Topics.read(node.clients(), new TopicPartition("earthquakes-classified", 0));
            assertThat(idsByNetwork(classified)).isEqualTo(idsByNetwork(events));
            assertThat(classified).allMatch(event -> event.contains("\"class\":"));
            assertThat(node.stop()).isZero();
            assertThat(node.log()).doesNotContain("ERROR");
        }
    }

    @Test
    void aPipelineDrainsIntoItsInprocReaderBeforeThatStops() throws Exception {
        Path pipelines = Files.createDirectory(directory.resolve("pipelines"));
        Path written = directory.resolve("written");
        Files.writeString(pipelines.resolve("sender.yaml"), """
        input: {generate: {interval: '', mapping: root = 1}}
        pipeline: {threads: 1, processors: [sleep: {duration: 5ms}]}
        output: {inproc: link}""");
        Files.writeString(
                pipelines.resolve("reader.yaml"), "input: {inproc: link}\noutput: {file: {path: '" + written + "'}}");
        try (BrokerProcess node = serve(pipelines)) {
            await().atMost(Topics.PATIENCE).until(() -> Files.exists(written));

            assertThat(node.stop()).isZero();
            assertThat(node.log()).doesNotContain("unwritten", "did not drain");
        }
    }

    private static Map<Object, List<Object>> idsByNetwork(List<String> events) {
        Map<Object, List<Object>> ids = new HashMap<>();
        for (String event : events) {
            Map<?, ?> fields = (Map<?, ?>) Json.parse(event.getBytes(UTF_8));
            ids.computeIfAbsent(fields.get("net"), net -> new ArrayList<>()).add(fields.get("id"));
        }
        return ids;
    }

    @Test
    void filesAreAddedChangedBrokenAndRemovedOneByOne() throws Exception {
        Path pipelines =
                Files.createDirectories(directory.resolve("pipelines/team")).getParent();
        Path changing = Files.writeString(pipelines.resolve("team/changing.yml"), copy("changing", "root = content()"));
        Files.writeString(pipelines.resolve("steady.yaml"), copy("steady", "root = content()"));
        Files.writeString(pipelines.resolve("typo.yaml"), "input: {generat: {}}\noutput: {drop: {}}");
        Files.writeString(pipelines.resolve("cut.yaml"), "input: {kafka_franz: {topics: [in], consumer_group: cut}}");
        Files.writeString(pipelines.resolve(".draft.yaml"), "[");
        Files.writeString(pipelines.resolve("team/noisy.yaml"), """
        input: {generate: {count: 1, mapping: root = 1}}
        output: {drop: {}, processors: [{label: tell, log: {message: hello}}]}""");
        Files.writeString(pipelines.resolve("twin.yaml"), copy("twin", "root = content()"));
        Files.writeString(pipelines.resolve("twin.yml"), copy("twin", "root = content()"));
        try (BrokerProcess node = serve(pipelines)) {
            TopicPartition in = node.clients().createTopic("in", 1, Map.of()).get(0);
            Topics.write(node.clients(), in, "none", List.of("a"));
            awaitRecords(node, "changing", "a");
            awaitLog(node, "typo.yaml:1:9: error", 1);
            awaitLog(node, "output is missing", 1);
            awaitLog(node, "INFO [team_noisy/tell] hello", 1);
            awaitLog(node, "both have that name", 1);
            assertThat(HttpCalls.get(WeirProcess.httpUrl(node) + "/metrics").body())
                    .contains("weir_pipeline_ready{stream=\"typo\"} 0");

            Files.writeString(changing, copy("changing", "root = content().uppercase()"));
            awaitLog(node, "Pipeline team_changing started", 2);
            Topics.write(node.clients(), in, "none", List.of("b"));
            awaitRecords(node, "changing", "a", "B");

            Files.writeString(changing, copy("changing", "root = ("));
            Files.writeString(pipelines.resolve("typo.yaml"), copy("corrected", "root = content()"));
            awaitLog(node, "Pipeline team_changing is not running", 1);
            Topics.write(node.clients(), in, "none", List.of("c"));
            awaitRecords(node, "corrected", "a", "b", "c");
            awaitRecords(node, "steady", "a", "b", "c");
            awaitRecords(node, "changing", "a", "B");

            Files.delete(pipelines.resolve("typo.yaml"));
            awaitLog(node, "Pipeline typo ended", 1);
            assertThat(node.stop()).isZero();
            assertThat(node.log()).containsOnlyOnce("Pipeline steady started").doesNotContain("draft");

            node.start();
            assertThat(Topics.committed(node.clients(), "steady")).isEqualTo(3);
        }
    }
}
