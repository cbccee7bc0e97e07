package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.systemtests.ConsoleClient;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterPageTest {
    @Test
    void aUserWhoSeesNeitherLanesNorTopicsIsToldOfAnOutage(@TempDir Path directory) throws Exception {
        try (var nodes = Nodes.started(
                directory,
                3,
                (id, node) ->
                        node.http("127.0.0.1:0").set("enable_sasl", "true").set("bootstrap_user", "admin:secret"))) {
            String admin = " --user admin --password secret";
            nodes.cli().out("cluster status --wait-healthy --max-wait 120" + admin);
            nodes.cli().out("user create ada --new-password lovelace" + admin);
            nodes.cli().out("acl create --allow ada -o describe --cluster" + admin);
            nodes.cli().out("topic create hidden" + admin);
            var ada = new ConsoleClient(nodes.node(1).httpUrl(), "ada:lovelace");
            await().atMost(Clusters.PATIENCE)
                    .untilAsserted(
                            () -> assertThat(ada.get("cluster").get("faults")).isEmpty());

            nodes.stop(3);

            await().untilAsserted(() -> {
                JsonNode page = ada.get("cluster");
                assertThat(page.get("faults"))
                        .extracting(JsonNode::asText)
                        .containsExactly(
                                "node 3 is down", "topics that you may not see are offline or short of replicas");
                assertThat(page.get("nodes").findValuesAsText("state")).containsExactly("up", "up", "down");
                assertThat(page.toString()).doesNotContain("hidden");
            });
        }
    }
}
