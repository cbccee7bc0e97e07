package dev.weir.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WeirTest {
    private static Admin admin(Weir weir) {
        return Admin.create(Map.of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, weir.bootstrapServers()));
    }

    private static int createTopic(Weir weir, String name) throws Exception {
        try (Admin admin = admin(weir)) {
            return admin.createTopics(List.of(new NewTopic(name, Optional.empty(), Optional.empty())))
                    .numPartitions(name)
                    .get();
        }
    }

    private static Set<String> topics(Weir weir) throws Exception {
        try (Admin admin = admin(weir)) {
            return admin.listTopics().names().get();
        }
    }

    @Test
    void nodesInOneJvmShareNothing() throws Exception {
        try (var plain = Weir.start();
                var wide = Weir.builder().set("default_topic_partitions", "3").start()) {
            assertThat(createTopic(plain, "a")).isEqualTo(1);
            assertThat(createTopic(wide, "b")).isEqualTo(3);
            assertThat(topics(plain)).containsExactly("a");
        }
    }

    @Test
    void closingFreesThePortAndKeepsAGivenDirectory(@TempDir Path directory) throws Exception {
        Weir first = Weir.builder().dataDir(directory).start();
        try (first) {
            createTopic(first, "kept");
        }
        first.close();

        try (var second = Weir.builder()
                .dataDir(directory)
                .listen(first.bootstrapServers())
                .start()) {
            assertThat(topics(second)).containsExactly("kept");
        }
    }

    @Test
    void aFailedStartNamesItsCauseAndHoldsNothing(@TempDir Path directory) throws Exception {
        try (var running = Weir.start()) {
            Weir.Builder builder = Weir.builder().dataDir(directory).listen(running.bootstrapServers());

            assertThatThrownBy(builder::start)
                    .isInstanceOf(WeirStartException.class)
                    .hasMessageContaining(running.bootstrapServers());
            try (var retried = builder.listen("127.0.0.1:0").start()) {
                assertThat(topics(retried)).isEmpty();
            }
        }
    }

    @Test
    void anUnknownSettingIsRefused() {
        assertThatThrownBy(Weir.builder().set("shard", "1")::start)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("did you mean 'shards'");
    }

    @Test
    void aTemporaryDirectoryGoesWithAllItHolds() throws IOException {
        NodeDirectory directory = NodeDirectory.temporary();
        try (directory) {
            Files.createFile(
                    Files.createDirectory(directory.path().resolve("lanes")).resolve("file"));
        }

        assertThat(directory.path()).doesNotExist();
    }
}
