package dev.weir.systemtests.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.audit.StorageAudit;
import dev.weir.harness.BrokerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every cluster that an earlier version wrote opens whole. {@link StoredClusterWriter} makes them. */
class StoredClusterTest {
    static List<Path> archives() throws IOException {
        return Archives.OF_A_CLUSTER.all();
    }

    @ParameterizedTest
    @MethodSource("archives")
    void opensWithEverythingInIt(Path archive, @TempDir Path directory) throws Exception {
        check(archive, directory);
    }

    static void check(Path archive, Path directory) throws Exception {
        Archives.unpack(archive, directory);
        try (var cluster = new Cluster(directory)) {
            for (Path node : cluster.directories()) {
                assertThat(StorageAudit.of(node.resolve("data"), bytes -> {}).problems())
                        .isEmpty();
            }
            checkThatTwoRememberTheThird(cluster);
            cluster.startAll();
            for (Content content : Content.ofACluster(archive.getFileName().toString())) {
                content.check(cluster.first, Content.CHECKPOINTED);
                content.check(cluster.first, Content.JOURNALED);
            }
            for (BrokerProcess node : cluster.processes.nodes()) {
                assertThat(node.log()).doesNotContain(" ERROR ");
            }
        }
    }

    /** A node that runs would say all that its stored record does. */
    private static void checkThatTwoRememberTheThird(Cluster cluster) throws Exception {
        cluster.processes.node(2).launch();
        cluster.processes.node(1).start();
        assertThat(cluster.status().required("nodes"))
                .map(node ->
                        node.required("node") + " in " + node.required("rack").asText())
                .containsExactly("1 in rack1", "2 in rack2", "3 in rack3");
    }
}
