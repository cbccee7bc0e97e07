package dev.weir.systemtests.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.systemtests.Topics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.common.TopicPartition;

/** A partition that has been moved to the lane of its topic's next partition, and written to before and after. A move makes a checkpoint, so none is only in the journal. */
final class MovedPartition implements Content {

    @Override
    public void write(Node node, String name) throws Exception {
        if (!name.equals(CHECKPOINTED)) {
            return;
        }
        TopicPartition moved =
                node.clients.createTopic(name + "-moved", 3, Map.of()).get(0);
        Topics.write(node.clients, moved, "none", Topics.numbers(0, 5));
        List<Integer> target = replicasOf(new TopicPartition(moved.topic(), 1), node);
        assertThat(replicasOf(moved, node)).isNotEqualTo(target);
        node.admin
                .alterPartitionReassignments(Map.of(moved, Optional.of(new NewPartitionReassignment(target))))
                .all()
                .get();
        Node.soon()
                .until(() -> replicasOf(moved, node).equals(target)
                        && node.admin
                                .listPartitionReassignments()
                                .reassignments()
                                .get()
                                .isEmpty());
        Topics.write(node.clients, moved, "none", Topics.numbers(5, 10));
    }

    @Override
    public void check(Node node, String name) throws Exception {
        if (!name.equals(CHECKPOINTED)) {
            return;
        }
        var moved = new TopicPartition(name + "-moved", 0);
        assertThat(replicasOf(moved, node)).isEqualTo(replicasOf(new TopicPartition(moved.topic(), 1), node));
        assertThat(Topics.read(node.clients, moved)).isEqualTo(Topics.numbers(0, 10));
    }

    private static List<Integer> replicasOf(TopicPartition partition, Node node) throws Exception {
        return node
                .admin
                .describeTopics(List.of(partition.topic()))
                .allTopicNames()
                .get()
                .get(partition.topic())
                .partitions()
                .get(partition.partition())
                .replicas()
                .stream()
                .map(replica -> replica.id())
                .toList();
    }
}
