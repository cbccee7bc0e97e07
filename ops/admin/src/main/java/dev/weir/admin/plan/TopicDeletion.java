package dev.weir.admin.plan;

import dev.weir.admin.ClusterSession;
import dev.weir.admin.TopicAdmin;
import dev.weir.admin.position.PartitionOffsets;
import java.util.List;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** Deletes a topic with all that it holds by then. */
public record TopicDeletion(TopicDescription topic) {
    /** {@code records} counts offsets. It is null if a partition cannot tell, which must not stand in the way of deleting. */
    public record Loss(@Nullable Long records, RecordReaders readers) {}

    public static TopicDeletion plan(ClusterSession cluster, String name) {
        return new TopicDeletion(new TopicAdmin(cluster).describeFor(AclOperation.DELETE, name));
    }

    public Loss loss(ClusterSession cluster) {
        List<TopicPartition> led = TopicAdmin.ledOf(topic);
        try {
            List<PartitionOffsets> spans = PartitionOffsets.of(cluster, led, IsolationLevel.READ_UNCOMMITTED);
            return new Loss(
                    led.size() < topic.partitions().size() ? null : PartitionOffsets.lengthOf(spans),
                    RecordReaders.of(cluster, topic.name(), spans));
        } catch (RetriableException e) {
            return new Loss(null, RecordReaders.unknown(e));
        }
    }

    public void apply(ClusterSession cluster) {
        new TopicAdmin(cluster).describeAgain(AclOperation.DELETE, topic);
        ClusterSession.await(cluster.admin().deleteTopics(List.of(topic.name())).all());
    }
}
