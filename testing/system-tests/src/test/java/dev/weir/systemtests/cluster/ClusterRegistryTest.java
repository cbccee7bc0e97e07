package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import dev.weir.harness.WeirProcessCluster;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.SchemaText;
import dev.weir.schemas.client.HttpRegistryTransport;
import dev.weir.schemas.client.RegistryClient;
import dev.weir.schemas.client.RegistryFailure;
import dev.weir.schemas.client.SubjectVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterRegistryTest {
    private final Map<Integer, SchemaText> answered = new ConcurrentHashMap<>();
    private final AtomicInteger sizes = new AtomicInteger();
    private volatile boolean stopping;

    @Test
    void anIdMeansOneSchemaOnEveryNodeThroughRacesAndAKilledLeader(@TempDir Path directory) throws Exception {
        ExecutorService writers = Executors.newCachedThreadPool();
        try (var cluster = WeirProcessCluster.of(
                WeirProcess.fromClassPath(),
                directory,
                3,
                "--set",
                "raft_election_timeout_ms=1000",
                "--set",
                "shards=1")) {
            cluster.startAll();
            List<Future<?>> running = new ArrayList<>();
            for (BrokerProcess node : cluster.nodes()) {
                running.add(writers.submit(() -> register(node)));
            }
            await().atMost(Duration.ofMinutes(2)).until(() -> answered.size() >= 60);
            BrokerProcess leader =
                    cluster.node(Clusters.leaderOf(cluster.clients(), new TopicPartition("_schemas", 0)));
            leader.kill();
            int before = answered.size();
            await().atMost(Duration.ofMinutes(1)).until(() -> answered.size() >= before + 30);
            leader.start();
            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .until(() -> !registryOf(leader).subjects().isEmpty());
            stopping = true;
            for (Future<?> writer : running) {
                writer.get();
            }

            for (BrokerProcess node : cluster.nodes()) {
                RegistryClient registry = registryOf(node);
                assertThat(registry.latestVersions().stream()
                                .collect(Collectors.toMap(SubjectVersion::id, SubjectVersion::schema)))
                        .containsAllEntriesOf(answered);
                SchemaText schema = nextSchema();
                int id = registry.register("last" + sizes.get(), schema, false);
                for (BrokerProcess other : cluster.nodes()) {
                    assertThat(registryOf(other).schemaById(id)).isEqualTo(schema);
                }
            }
        } finally {
            stopping = true;
            writers.shutdownNow();
        }
    }

    private SchemaText nextSchema() {
        return new SchemaText(
                SchemaFormat.AVRO, "{\"type\":\"fixed\",\"name\":\"F\",\"size\":" + sizes.incrementAndGet() + "}");
    }

    private Void register(BrokerProcess node) throws Exception {
        while (!stopping) {
            try {
                RegistryClient registry = registryOf(node);
                for (int i = 0; i < 50 && !stopping; i++) {
                    SchemaText schema = nextSchema();
                    assertThat(answered.put(registry.register(UUID.randomUUID().toString(), schema, false), schema))
                            .isNull();
                }
            } catch (RegistryFailure | IllegalStateException nodeIsDown) {
                assertThat(nodeIsDown instanceof RegistryFailure failure && !failure.isRetriable())
                        .as(nodeIsDown.toString())
                        .isFalse();
                Thread.sleep(100);
            }
        }
        return null;
    }

    private static RegistryClient registryOf(BrokerProcess node) throws IOException {
        return new RegistryClient(
                new HttpRegistryTransport(WeirProcess.httpUrl(node) + "/registry", Optional.empty(), Map.of()));
    }
}
