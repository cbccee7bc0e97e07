package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerGroup;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Ports;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import dev.weir.systemtests.Topics;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node that comes back at another address under the same name. */
class PeerNameInterop {
    @Test
    void namesAreResolvedAgainOnReconnect(@TempDir Path directory) throws Exception {
        Path hosts = Files.writeString(directory.resolve("hosts"), "127.0.0.1 one\n127.0.0.2 two\n");
        Program weir = WeirProcess.fromClassPath().withVariable("JDK_JAVA_OPTIONS", "-Djdk.net.hosts.file=" + hosts);
        String peers = "1@one:" + Ports.free() + ",2@two:" + Ports.free();
        try (BrokerProcess one = WeirProcess.serve(
                        weir, Files.createDirectory(directory.resolve("1")), "--node-id=1", "--peers=" + peers);
                BrokerProcess two = WeirProcess.serve(
                        weir, Files.createDirectory(directory.resolve("2")), "--node-id=2", "--peers=" + peers)) {
            new BrokerGroup(List.of(one, two)).start();
            TopicPartition partition =
                    Clusters.createTopic(one.clients(), "kept", 1, 2, Map.of()).get(0);

            two.kill();
            // In one step: node 1 is looking the name up, and the JDK would remember a miss for a while.
            Files.move(
                    Files.writeString(directory.resolve("moved"), "127.0.0.1 one\n127.0.0.3 two\n"),
                    hosts,
                    StandardCopyOption.ATOMIC_MOVE);
            new BrokerGroup(List.of(two)).start();

            // Two nodes have a quorum only together.
            Topics.write(one.clients(), partition, "none", List.of("both are back"));
            assertThat(Topics.read(two.clients(), partition)).containsExactly("both are back");
        }
    }
}
