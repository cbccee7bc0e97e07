package dev.weir.systemtests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.MachineFaults;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import dev.weir.harness.WeirProcessCluster;
import dev.weir.systemtests.CliFixture;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A leader whose disk hangs, in a real process whose network still works. */
class HungDiskInterop {
    private static final Duration ELECTION_TIMEOUT = Duration.ofSeconds(3);

    @Test
    void aLeaderWhoseDiskHangsHandsItsLanesOverAndComesBack(@TempDir Path directory) throws Exception {
        Program weir = MachineFaults.preloadedInto(WeirProcess.fromClassPath(), directory);
        try (var cluster = WeirProcessCluster.of(
                weir, directory, 3, "--set=raft_election_timeout_ms=" + ELECTION_TIMEOUT.toMillis())) {
            cluster.startAll();
            Clusters.awaitHealthy(cluster);
            TopicPartition partition = Clusters.createTopic(cluster.clients(), "orders", 1, 3, Map.of())
                    .get(0);
            int leader = Clusters.leaderOf(cluster.clients(), partition);
            MachineFaults machine = new MachineFaults(cluster.node(leader));
            try (var producer = cluster.clients().producer(Map.of("retry.backoff.max.ms", 100))) {
                producer.send(new ProducerRecord<>("orders", "before".getBytes(UTF_8)))
                        .get();

                machine.hangDisk();
                producer.send(new ProducerRecord<>("orders", "during".getBytes(UTF_8)))
                        .get(ELECTION_TIMEOUT.multipliedBy(3).toMillis(), TimeUnit.MILLISECONDS);
            }

            assertThat(Clusters.leaderOf(cluster.clients(), partition)).isNotEqualTo(leader);
            for (BrokerProcess node : cluster.nodes()) {
                assertThat(new CliFixture(node.bootstrapServers(), "", false)
                                .run("cluster status")
                                .out())
                        .containsPattern("(?m)^" + leader + " +waiting for its disk");
            }
            // The metadata and the groups have leaders too.
            CliFixture other = new CliFixture(cluster.node(leader % 3 + 1).bootstrapServers(), "", false);
            other.out("topic alter orders -c retention.ms=-1");
            assertThat(other.out("topic consume orders -g readers -n 1").strip())
                    .isEqualTo("before");

            machine.resumeDisk();
            Clusters.awaitHealthy(cluster);
            assertThat(Clusters.leaderOf(cluster.clients(), partition)).isEqualTo(leader);
            assertThat(Clusters.readAll(cluster.clients(), partition)).containsExactly("before", "during");
        }
    }
}
