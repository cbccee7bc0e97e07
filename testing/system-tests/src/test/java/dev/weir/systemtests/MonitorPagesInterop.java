package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.embedded.Weir;
import dev.weir.harness.Checkout;
import dev.weir.harness.Clients;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import dev.weir.harness.WeirProcessCluster;
import dev.weir.systemtests.cluster.Clusters;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console in headless Chromium, where things are wrong: it must never say that all is well. */
class MonitorPagesInterop {
    private static final String LONG_NAME = "x".repeat(200);

    @TempDir
    Path directory;

    @Test
    void groupsAndPipelinesAreShownAsTheyAre() throws Exception {
        Files.writeString(directory.resolve("copy.yaml"), """
                input: {generate: {interval: 20ms, mapping: root = 1}}
                output: {drop: {}}
                """);
        Files.writeString(directory.resolve("half.yaml"), """
                input: {generate: {count: 3, interval: '', mapping: root = 1}}
                output: {broker: {outputs: [drop: {}, reject: down]}}
                shutdown_timeout: 100ms
                """);
        try (Weir weir = Weir.builder()
                .http("127.0.0.1:0")
                .pipelines(directory)
                .set("shards", "1")
                .set("enable_sasl", "true")
                .set("bootstrap_user", "root:secret")
                .start()) {
            String sinkAddress = startPipelineAndStopItsSink(new ConsoleClient(weir.httpUrl(), "root:secret"));
            Clients clients = new Clients(weir.bootstrapServers()).as("root", "secret", "PLAIN");
            clients.createTopic("orders", 4, Map.of());
            TopicPartition wordy = clients.createTopic(LONG_NAME, 1, Map.of()).get(0);
            Topics.writeNumbered(clients, "orders", 4, 4, 40);
            try (Admin admin = clients.admin();
                    var member = clients.consumer(
                            Map.of("group.id", "fresh", "client.id", "worker", "enable.auto.commit", false))) {
                member.subscribe(List.of("orders"));
                Topics.take(member, 1);
                browse("unjudged.cjs", weir.httpUrl(), Map.of());

                for (int i = 0; i < 120; i++) {
                    admin.alterConsumerGroupOffsets("idle-%03d".formatted(i), Map.of(wordy, new OffsetAndMetadata(0)))
                            .all()
                            .get();
                }
                admin.alterConsumerGroupOffsets(LONG_NAME, Map.of(wordy, new OffsetAndMetadata(5)))
                        .all()
                        .get();
                browse("standing.cjs", weir.httpUrl(), Map.of("SINK", sinkAddress, "PIPELINES", directory.toString()));
            }
        }
    }

    @Test
    void aShareGroupShowsItsDeliveries() throws Exception {
        try (Weir weir = Weir.builder().http("127.0.0.1:0").set("shards", "1").start()) {
            Clients clients = new Clients(weir.bootstrapServers());
            TopicPartition jobs = clients.createTopic("jobs", 1, Map.of()).get(0);
            Topics.write(clients, jobs, "none", Topics.numbers(0, 10));
            clients.configureGroup(
                    "workers",
                    Map.of(
                            "share.auto.offset.reset",
                            "earliest",
                            "share.record.lock.duration.ms",
                            "300000",
                            "share.session.timeout.ms",
                            "300000"));
            try (var holding = new WireShareSession(clients, "workers", "jobs");
                    var failing = new WireShareSession(clients, "workers", "jobs")) {
                holding.join("jobs");
                failing.join("jobs");
                assertThat(holding.take(2)).hasSize(2);
                assertThat(failing.take(4)).hasSize(4);
                assertThat(failing.acknowledge(AcknowledgeType.REJECT, 2, 2)).isEqualTo(Errors.NONE);
                assertThat(failing.acknowledge(AcknowledgeType.RELEASE, 3, 5)).isEqualTo(Errors.NONE);
                browse("shares.cjs", weir.httpUrl(), Map.of());
            }
        }
    }

    /** Returns where the sink was. */
    private String startPipelineAndStopItsSink(ConsoleClient console) throws Exception {
        try (Weir sink = Weir.builder().set("shards", "1").start()) {
            Clients clients = new Clients(sink.bootstrapServers());
            TopicPartition target = clients.createTopic("target", 1, Map.of()).get(0);
            Files.writeString(directory.resolve("away.yaml"), """
                    input: {generate: {interval: 200ms, mapping: root = 1}}
                    output: {kafka_franz: {seed_brokers: ['%s'], topic: target}}
                    shutdown_timeout: 100ms
                    """.formatted(sink.bootstrapServers()));
            await().atMost(Topics.PATIENCE)
                    .until(() -> !Topics.read(clients, target).isEmpty());
            assertThat(console.get("pipelines?q=away").findValuesAsText("state"))
                    .containsExactly("running", "ok");
            return sink.bootstrapServers();
        }
    }

    @Test
    void nodesThatHangOrDieAreNamed() throws Exception {
        try (var cluster = WeirProcessCluster.of(WeirProcess.fromClassPath(), directory, 3, "--set", "shards=1")) {
            cluster.startAll();
            Clusters.awaitHealthy(cluster);
            try (Admin admin = cluster.clients().admin()) {
                admin.createTopics(List.of(
                                new NewTopic("a-safe", 1, (short) 3), new NewTopic("z-alone", Map.of(0, List.of(3)))))
                        .all()
                        .get();
            }
            Clusters.awaitHealthy(cluster);
            String pids = cluster.nodes().stream()
                    .map(node -> Long.toString(node.pid()))
                    .collect(Collectors.joining(","));

            browse("outages.cjs", WeirProcess.httpUrl(cluster.node(1)), Map.of("PIDS", pids));
        }
    }

    private static void browse(String script, String url, Map<String, String> variables) throws Exception {
        Program node = Program.of(
                        "node",
                        Checkout.root()
                                .resolve("testing/system-tests/src/test/browser/" + script)
                                .toString())
                .with(
                        url,
                        LONG_NAME,
                        Checkout.root().resolve("target/screenshots").toString())
                .withVariable(
                        "NODE_PATH",
                        Provided.installed("browser").resolve("node_modules").toString());
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            node = node.withVariable(variable.getKey(), variable.getValue());
        }

        assertThat(node.run().orThrow()).endsWith("done\n");
    }
}
