package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.systemtests.Topics;
import dev.weir.systemtests.Wire;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.KafkaStorageException;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The nodes share a disk, so one is made full by a floor that is a little above the free space. */
class FullClusterInterop {
    @Test
    void aLeaderWithRoomStopsWritingWhileItsFullFollowersCanStillDelete(@TempDir Path directory) throws Exception {
        String floor = Long.toString(Files.getFileStore(directory).getUsableSpace() / 5 * 7);
        Set<Integer> full = new HashSet<>(Set.of(3));
        try (var nodes = Nodes.started(
                        directory,
                        3,
                        (id, node) -> node.set("storage_min_free_bytes", full.contains(id) ? floor : "0"));
                Admin admin = nodes.clients().admin()) {
            TopicPartition partition = Clusters.createTopic(nodes.clients(), "filling", 1, 3, Map.of())
                    .get(0);
            Clusters.moveLeader(admin, partition, 1);
            Topics.write(nodes.clients(), partition, "none", Topics.numbers(0, 10));

            nodes.stop(2);
            full.add(2);
            nodes.start(2);
            await().atMost(Topics.PATIENCE)
                    .untilAsserted(
                            () -> assertThat(nodes.cli().run("cluster status").out())
                                    .contains("the disk is full on node 2,3"));

            try (var producer = nodes.clients().producer(Map.of("retries", 0, "enable.idempotence", false))) {
                assertThatThrownBy(() -> producer.send(new ProducerRecord<>(partition.topic(), new byte[1]))
                                .get())
                        .hasCauseInstanceOf(KafkaStorageException.class);
            }
            assertThat(new Wire(nodes.node(1).bootstrapServers()).deleteRecords(partition, 4))
                    .isEqualTo(new Wire.Deletion(Errors.NONE, 4));
            assertThat(Topics.read(nodes.clients(), partition)).isEqualTo(Topics.numbers(4, 10));

            nodes.stop(2);
            full.remove(2);
            nodes.start(2);
            Topics.write(nodes.clients(), partition, "none", Topics.numbers(10, 12));
            assertThat(Topics.read(nodes.clients(), partition)).isEqualTo(Topics.numbers(4, 12));
        }
    }
}
