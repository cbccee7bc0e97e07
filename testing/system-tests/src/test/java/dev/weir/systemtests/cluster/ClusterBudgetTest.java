package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.HttpCalls;
import dev.weir.harness.Ports;
import dev.weir.harness.WireConnection;
import dev.weir.systemtests.Floods;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterBudgetTest {
    private static final long SMALL_BYTES = 4_000_000;

    @Test
    void noLeaderAdmitsMoreThanTheSmallestNodeHolds(@TempDir Path directory) throws Exception {
        try (Nodes nodes = Nodes.started(
                directory,
                3,
                (id, node) -> node.http(Ports.LOOPBACK + ":0")
                        .set("client_state_max_bytes", Long.toString(id == 3 ? SMALL_BYTES : 100 * SMALL_BYTES)))) {
            nodes.awaitHealthy();
            Clusters.createTopic(nodes.clients(), "t", 100, 3, Map.of());
            await().atMost(Clusters.PATIENCE)
                    .until(() ->
                            gauge("free_bytes", nodes, 1) < SMALL_BYTES && gauge("free_bytes", nodes, 2) < SMALL_BYTES);

            Set<Errors> answers = new HashSet<>();
            for (int id = 1; id <= 2; id++) {
                try (var connection = new WireConnection(nodes.node(id).bootstrapServers())) {
                    for (int producer = 0; producer < 300; producer++) {
                        new Floods("t", 100)
                                .produce(connection, producer, 0)
                                .forEach(answer -> answers.add(Errors.forCode(answer.errorCode())));
                    }
                }
            }

            assertThat(answers).contains(Errors.NONE, Errors.POLICY_VIOLATION);
            await().atMost(Clusters.PATIENCE)
                    .untilAsserted(() -> assertThat(gauge("bytes{kind=\"producers\"}", nodes, 3))
                            .as("a follower counts what its leaders do")
                            .isEqualTo(gauge("bytes{kind=\"producers\"}", nodes, 1))
                            .isBetween(SMALL_BYTES / 4.0, (double) SMALL_BYTES));
        }
    }

    private static double gauge(String series, Nodes nodes, int id) throws Exception {
        return HttpCalls.get(nodes.node(id).httpUrl() + "/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith("weir_broker_client_state_" + series))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .findFirst()
                .orElseThrow();
    }
}
