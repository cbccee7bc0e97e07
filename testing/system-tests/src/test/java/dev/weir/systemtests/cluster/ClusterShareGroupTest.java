package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.Clients;
import dev.weir.systemtests.CliFixture;
import dev.weir.systemtests.Topics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterShareGroupTest {
    @Test
    void lagCountsEveryLeadersPartitionsAndWhatWasAcceptedOutlivesANode(@TempDir Path directory) throws Exception {
        try (Nodes nodes = Nodes.started(directory, 3, (id, node) -> {})) {
            nodes.awaitHealthy();
            Clients clients = nodes.clients();
            List<TopicPartition> partitions = Clusters.createTopic(clients, "jobs", 3, 3, Map.of());
            for (TopicPartition partition : partitions) {
                Topics.write(clients, partition, "none", Topics.numbers(0, 4));
            }
            clients.configureGroup(
                    "workers", Map.of("share.auto.offset.reset", "earliest", "share.heartbeat.interval.ms", "100"));
            var cli = new CliFixture(clients.bootstrapServers(), "", false);
            try (var member = clients.shareConsumer("workers", Map.of())) {
                member.subscribe(List.of("jobs"));
                // Each partition's first record is released until it is given up, and its others are accepted.
                await().pollInSameThread().untilAsserted(() -> {
                    member.poll(Duration.ofMillis(100))
                            .forEach(record -> member.acknowledge(
                                    record, record.offset() == 0 ? AcknowledgeType.RELEASE : AcknowledgeType.ACCEPT));
                    member.commitSync();
                    assertThat(cli.out("lag --by group --format json"))
                            .contains("\"waiting\":0,\"in_flight\":0,\"redeliveries\":12,\"given_up\":3,");
                });
            }
            Topics.write(clients, partitions.get(0), "none", Topics.numbers(4, 6));
            nodes.stop(Clusters.leaderOf(clients, partitions.get(0)));
            await().ignoreExceptions()
                    .untilAsserted(() -> assertThat(cli.out("lag --by group --format json"))
                            .contains("\"waiting\":2,\"in_flight\":0,\"redeliveries\":12,\"given_up\":3,"));
        }
    }
}
