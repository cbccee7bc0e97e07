package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.harness.Ports;
import dev.weir.systemtests.ConsoleClient;
import dev.weir.systemtests.Topics;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterConsoleTest {
    @Test
    void anyNodesConsoleReachesEveryPartitionAndNamesTheReplicasThatAreBehind(@TempDir Path directory)
            throws Exception {
        try (Nodes nodes = Nodes.started(directory, 3, (id, node) -> node.http(Ports.LOOPBACK + ":0"))) {
            nodes.awaitHealthy();
            var console = new ConsoleClient(nodes.node(1).httpUrl());
            console.post("create-topic", Map.of("name", "t", "partitions", 3));
            Topics.writeNumbered(nodes.clients(), "t", 3, 3, 9);
            await().atMost(Clusters.PATIENCE).untilAsserted(() -> {
                assertThat(console.get("records?topic=t").get("records")).hasSize(9);
                assertThat(console.get("topic?name=t").get("size_bytes").asLong())
                        .isPositive();
                assertThat(console.get("cluster").get("faults")).isEmpty();
            });

            nodes.stop(3);
            await().atMost(Clusters.PATIENCE).untilAsserted(() -> {
                JsonNode cluster = console.get("cluster");
                assertThat(cluster.get("nodes").findValuesAsText("state")).containsExactly("up", "up", "down");
                assertThat(cluster.get("lanes").findValuesAsText("state")).containsOnly("behind on node 3");
            });
        }
    }
}
