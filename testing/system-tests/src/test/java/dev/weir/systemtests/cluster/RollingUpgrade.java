package dev.weir.systemtests.cluster;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import dev.weir.harness.WeirProcessCluster;
import dev.weir.systemtests.CliFixture;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Upgrades a cluster under load, one node at a time. It needs an earlier release, so it is run by name and not with the rest. */
class RollingUpgrade {
    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void nothingIsLostWhileVersionsAreMixed(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory)
            throws Exception {
        Program released =
                Program.of(requireNonNull(System.getProperty("released"), "Give -Dreleased=PATH of its weir command"));
        Random random = new Random(1);
        try (var cluster = WeirProcessCluster.withProxies(
                released,
                directory,
                3,
                "--set=raft_election_timeout_ms=1000",
                "--set=raft_journal_bytes=16384",
                "--set=journal_checkpoint_bytes=262144",
                "--set=cloud_storage_url=file://" + directory.resolve("store"))) {
            cluster.startAll();
            awaitHealthyBy(released, cluster);
            try (var workload = new Workload(cluster, Map.of("segment.ms", "2000"), 1)) {
                for (int id : cluster.ids()) {
                    // Each version gets to lead the other, and to give it a snapshot.
                    for (Fault fault : List.of(Fault.KILL, Fault.ISOLATE, Fault.KILL, Fault.ISOLATE)) {
                        workload.awaitWrites();
                        fault.inflict(cluster, random);
                    }
                    if (id == cluster.ids().get(0)) {
                        awaitHealthyBy(released, cluster);
                    } else {
                        Fault.GRACEFUL_RESTART.inflict(cluster, random);
                        Clusters.awaitHealthy(cluster);
                    }
                    assertThat(cluster.node(id).stop()).isZero();
                    cluster.node(id).close();
                    cluster.prepare(id, WeirProcess.fromClassPath()).launch();
                    // Node 3 is upgraded last, so until then the command must find its way to another.
                    new CliFixture(cluster.node(3).bootstrapServers(), "", false)
                            .out("cluster status --wait-healthy --max-wait 120");
                }
                workload.awaitWrites();

                assertThat(Checker.anomaliesIn(workload.finish())).isEmpty();
            }
            for (BrokerProcess node : cluster.nodes()) {
                assertThat(node.log().lines()).noneMatch(line -> line.contains("ERROR"));
            }
        }
    }

    /** Until a node is upgraded, only the release's own command may be able to ask. */
    private static void awaitHealthyBy(Program released, WeirProcessCluster cluster) throws Exception {
        released.with(
                        "cluster",
                        "status",
                        "--wait-healthy",
                        "--max-wait=120",
                        "--brokers",
                        cluster.node(1).bootstrapServers())
                .run()
                .orThrow();
    }
}
