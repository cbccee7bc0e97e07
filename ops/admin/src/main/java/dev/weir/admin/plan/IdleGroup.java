package dev.weir.admin.plan;

import dev.weir.admin.AdminRefusal;
import dev.weir.admin.ClusterSession;
import dev.weir.admin.GroupAdmin;
import java.time.Duration;
import java.util.Optional;
import java.util.SortedMap;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;

/**
 * A group without members, as it was at one moment. Consumers that assign partitions themselves are no members, and show
 * only by their commits.
 *
 * @param patience for how long the commits must stand still
 */
public record IdleGroup(
        String name,
        boolean exists,
        GroupType type,
        SortedMap<TopicPartition, OffsetAndMetadata> commits,
        long seenAtNanos,
        Duration patience) {
    private static final Duration USUAL_PATIENCE = Duration.ofMillis(1200);

    /** Clients commit every five seconds by default. */
    private static final Duration SELF_ASSIGNED_PATIENCE = Duration.ofMillis(5500);

    private static final long POLL_MILLIS = 200;

    /** Refuses a group that has members, and a caller who may not do this to it. */
    public static IdleGroup of(ClusterSession cluster, String name, AclOperation operation) {
        cluster.rights().require(operation, ResourceType.GROUP, name);
        var groups = new GroupAdmin(cluster);
        Optional<ConsumerGroupDescription> description;
        try {
            description = groups.find(name);
        } catch (KafkaException e) {
            if (e.getCause() instanceof IllegalArgumentException && operation == AclOperation.DELETE) {
                // It is not of consumers, as Kafka Connect's are not. The broker still refuses if it has members.
                return new IdleGroup(
                        name,
                        true,
                        GroupType.CLASSIC,
                        groups.commits(name, GroupType.CLASSIC),
                        System.nanoTime(),
                        Duration.ZERO);
            }
            throw e;
        }
        description.ifPresent(group -> {
            cluster.rights().require(operation, ResourceType.GROUP, name, group.authorizedOperations());
            if (!group.members().isEmpty()) {
                throw AdminRefusal.Kind.CONFLICT.because(
                        whyBusy(name, group.members().size()));
            }
        });
        GroupType type = description.map(ConsumerGroupDescription::type).orElse(GroupType.CLASSIC);
        SortedMap<TopicPartition, OffsetAndMetadata> commits = groups.commits(name, type);
        // A consumer's commit has the leader epoch of what it read, and one that an operator made has none.
        boolean selfAssigned = description
                        .filter(ConsumerGroupDescription::isSimpleConsumerGroup)
                        .isPresent()
                && commits.values().stream()
                        .anyMatch(commit -> commit.leaderEpoch().isPresent());
        // Nobody reads for a share group without joining it.
        Duration patience = commits.isEmpty() || type == GroupType.SHARE
                ? Duration.ZERO
                : selfAssigned ? SELF_ASSIGNED_PATIENCE : USUAL_PATIENCE;
        return new IdleGroup(name, description.isPresent(), type, commits, System.nanoTime(), patience);
    }

    public static String whyBusy(String group, int members) {
        return "Group '%s' has %s. Stop its consumers first"
                .formatted(group, members == 1 ? "a member" : members + " members");
    }

    static AdminRefusal joinedMeanwhile(String group) {
        return AdminRefusal.Kind.CONFLICT.because("Group '" + group + "' has members. Stop its consumers first");
    }

    /** Watches for what is left of its patience, and refuses as soon as a commit moves. */
    void awaitStillness(ClusterSession cluster) {
        while (true) {
            long leftMillis = patience.toMillis() - (System.nanoTime() - seenAtNanos) / 1_000_000;
            if (!new GroupAdmin(cluster).commits(name, type).equals(commits)) {
                throw AdminRefusal.Kind.CONFLICT.because(
                        "Group '" + name
                                + "' has no members, but its commits are advancing. Stop the consumers that assign its partitions themselves");
            } else if (leftMillis <= 0) {
                return;
            }
            ClusterSession.pause(Math.min(POLL_MILLIS, leftMillis));
        }
    }

    void requireUnchanged(ClusterSession cluster, AclOperation operation) {
        IdleGroup now = of(cluster, name, operation);
        if (exists && !now.exists) {
            throw AdminRefusal.Kind.CONFLICT.because("Group '" + name + "' has been deleted since the plan was made");
        } else if (!now.commits.equals(commits)) {
            throw AdminRefusal.Kind.CONFLICT.because("The commits of group '" + name
                    + "' have changed since the plan was made. Stop whatever reads in its name, and make a new plan");
        }
    }
}
