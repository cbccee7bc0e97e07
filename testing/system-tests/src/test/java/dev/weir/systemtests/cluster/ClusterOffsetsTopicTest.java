package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.systemtests.OffsetsTopicReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterOffsetsTopicTest {
    private static final int GROUPS = 12;

    @Test
    void aReaderFollowsEveryGroupWhileALeaderGoesAndComesBack(@TempDir Path directory) throws Exception {
        try (Nodes nodes = Nodes.started(directory, 3, (id, node) -> {})) {
            nodes.awaitHealthy();
            TopicPartition partition =
                    Clusters.createTopic(nodes.clients(), "t", 1, 3, Map.of()).get(0);
            try (Admin admin = nodes.clients().admin();
                    var reader = new OffsetsTopicReader(nodes.clients())) {
                assertThat(reader.consumer.assignment()).hasSize(3);
                int leader = Clusters.leaderOf(nodes.clients(), new TopicPartition(OffsetsTopicReader.TOPIC, 0));

                // Each round has one group fewer.
                for (int round = 0; round < 3; round++) {
                    if (round == 1) {
                        nodes.stop(leader);
                    } else if (round == 2) {
                        nodes.start(leader);
                        nodes.awaitHealthy();
                    }
                    Map<String, String> expected = new HashMap<>();
                    for (int group = round; group < GROUPS; group++) {
                        admin.alterConsumerGroupOffsets("g" + group, Map.of(partition, new OffsetAndMetadata(round)))
                                .all()
                                .get();
                        expected.put("g" + group + "/t-0", round + " ");
                    }
                    if (round > 0) {
                        admin.deleteConsumerGroups(List.of("g" + (round - 1)))
                                .all()
                                .get();
                    }
                    reader.readUntil(current -> assertThat(current).isEqualTo(expected));
                }
            }
        }
    }
}
