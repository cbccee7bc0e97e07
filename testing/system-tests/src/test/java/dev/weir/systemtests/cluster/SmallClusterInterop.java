package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.HttpCalls;
import dev.weir.harness.WeirProcess;
import dev.weir.harness.WeirProcessCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SmallClusterInterop {
    @Test
    void nodesThatAreFullTakeOverFromEachOtherAndReportLag(@TempDir Path directory) throws Exception {
        try (WeirProcessCluster cluster = WeirProcessCluster.of(WeirProcess.withHeap("128m"), directory, 3)) {
            cluster.startAll();
            Clusters.awaitHealthy(cluster);
            List<TopicPartition> partitions = Clusters.createTopic(cluster.clients(), "wide", 1000, 3, Map.of());
            var offsets = partitions.stream()
                    .collect(Collectors.toMap(partition -> partition, partition -> new OffsetAndMetadata(0)));
            int groups = 0;
            try (Admin admin = cluster.clients().admin()) {
                while (admin.alterConsumerGroupOffsets("group-" + groups, offsets)
                        .all()
                        .toCompletionStage()
                        .handle((done, failure) -> failure == null)
                        .toCompletableFuture()
                        .get()) {
                    groups++;
                }
            }
            assertThat(groups).isBetween(30, 60);

            for (int id : cluster.ids()) {
                cluster.node(id).kill();
                String survivor = WeirProcess.httpUrl(cluster.node(id % 3 + 1));
                int stored = groups;
                await().atMost(Clusters.PATIENCE)
                        .untilAsserted(() -> assertThat(
                                        HttpCalls.get(survivor + "/api/lag").body())
                                .contains("widest of " + stored + " groups"));
                cluster.node(id).start();
                Clusters.awaitHealthy(cluster);
            }
            assertThat(cluster.logs()).contains("client_state_max_bytes").doesNotContain("OutOfMemoryError");
        }
    }
}
