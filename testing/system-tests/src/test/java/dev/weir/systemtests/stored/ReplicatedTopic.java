package dev.weir.systemtests.stored;

import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.systemtests.Topics;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Records in every data lane of a cluster, a group's offsets in them, and producers that were made to expire. */
final class ReplicatedTopic implements Content {
    private static final int PARTITIONS = 3;
    private static final int RECORDS = 10;
    private static final OffsetAndMetadata COMMIT = new OffsetAndMetadata(4, "note");

    @Override
    public void write(Node node, String name) throws Exception {
        for (TopicPartition partition : node.clients.createTopic(name + "-orders", PARTITIONS, Map.of())) {
            Topics.write(node.clients, partition, "none", valuesOf(partition, 0, RECORDS));
            node.commit(name + "-shippers", partition, COMMIT);
        }
    }

    @Override
    public void check(Node node, String name) throws Exception {
        assertThat(node.admin
                        .describeTopics(List.of(name + "-orders"))
                        .allTopicNames()
                        .get()
                        .get(name + "-orders")
                        .partitions())
                .hasSize(PARTITIONS)
                .allSatisfy(partition -> assertThat(partition.replicas())
                        .map(replica -> replica.id())
                        .containsExactlyInAnyOrderElementsOf(Cluster.IDS));
        checkThatProducersHaveExpired(node, name);
        Map<TopicPartition, OffsetAndMetadata> commits = node.commitsOf(name + "-shippers");
        for (TopicPartition partition : orders(name)) {
            assertThat(commits).containsEntry(partition, COMMIT);
            Topics.write(node.clients, partition, "none", valuesOf(partition, RECORDS, RECORDS + 1));
            var records = node.read(partition, READ_UNCOMMITTED);
            assertThat(records).map(Topics::value).isEqualTo(valuesOf(partition, 0, RECORDS + 1));
            assertThat(records.get(RECORDS).leaderEpoch().orElseThrow())
                    .as("the term, which goes on from the stored one")
                    .isGreaterThan(records.get(0).leaderEpoch().orElseThrow());
        }
    }

    /** Only the journal's command can have done it, on nodes where nothing expires. */
    static void checkThatProducersHaveExpired(Node node, String name) throws Exception {
        assertThat(node.admin.describeProducers(orders(name)).all().get().values())
                .hasSize(PARTITIONS)
                .allSatisfy(partition -> assertThat(partition.activeProducers()).isEmpty());
    }

    private static List<TopicPartition> orders(String name) {
        return IntStream.range(0, PARTITIONS)
                .mapToObj(index -> new TopicPartition(name + "-orders", index))
                .toList();
    }

    private static List<String> valuesOf(TopicPartition partition, int from, int to) {
        return Topics.numbers(from, to).stream()
                .map(number -> partition + " " + number)
                .toList();
    }
}
