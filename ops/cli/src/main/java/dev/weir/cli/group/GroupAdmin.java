package dev.weir.cli.group;

import dev.weir.cli.client.ClusterClients;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** The questions that the group commands ask of a cluster. */
final class GroupAdmin {
    static final Comparator<TopicPartition> PARTITION_ORDER =
            Comparator.comparing(TopicPartition::topic).thenComparingInt(TopicPartition::partition);

    private GroupAdmin() {}

    static Optional<ConsumerGroupDescription> find(ClusterClients cluster, String group) {
        try {
            // Brokers before Kafka 4.0 call an unknown group dead instead of failing.
            return Optional.ofNullable(ClusterClients.await(cluster.admin()
                                    .describeConsumerGroups(List.of(group))
                                    .all())
                            .get(group))
                    .filter(description -> description.groupState() != GroupState.DEAD);
        } catch (GroupIdNotFoundException e) {
            return Optional.empty();
        }
    }

    static SortedMap<TopicPartition, Long> commits(ClusterClients cluster, String group) {
        SortedMap<TopicPartition, Long> commits = new TreeMap<>(PARTITION_ORDER);
        ClusterClients.await(cluster.admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .forEach((partition, commit) -> {
                    if (commit != null) {
                        commits.put(partition, commit.offset());
                    }
                });
        return commits;
    }
}
