package dev.weir.admin.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.admin.AdminRefusal;
import dev.weir.admin.ClusterSession;
import dev.weir.admin.TopicAdmin;
import dev.weir.admin.position.LogPlace;
import dev.weir.admin.position.PartitionList;
import dev.weir.admin.position.PartitionOffsets;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.jspecify.annotations.Nullable;

/** Moves a group's commits to the offsets that were shown. */
public record GroupMove(IdleGroup group, List<TopicDescription> topics, List<Step> steps, List<String> notes) {
    /** One chosen partition. */
    public record Step(PartitionOffsets span, @Nullable Long committed, long target) {
        public boolean moves() {
            return committed == null || committed != target;
        }

        /** Negative for offsets that will be read again. */
        long distance() {
            return target - span.clamp(requireNonNullElse(committed, 0L));
        }
    }

    /** With no topics it takes those that have commits. A group that does not exist is created. */
    public static GroupMove plan(
            ClusterSession cluster,
            IdleGroup group,
            Collection<String> topicNames,
            PartitionList partitions,
            LogPlace to) {
        Collection<String> names = topicNames.isEmpty()
                ? group.commits().keySet().stream()
                        .map(TopicPartition::topic)
                        .distinct()
                        .toList()
                : topicNames;
        if (names.isEmpty()) {
            throw AdminRefusal.Kind.IMPOSSIBLE.because(
                    "Group '" + group.name() + "' has no commits; name the topic that it should read");
        }
        List<TopicDescription> topics = names.stream()
                .map(name -> new TopicAdmin(cluster).describeFor(AclOperation.READ, name))
                .toList();
        List<TopicPartition> chosen =
                topics.stream().flatMap(topic -> partitions.of(topic).stream()).toList();
        group.awaitStillness(cluster);

        List<PartitionOffsets> spans = PartitionOffsets.of(cluster, chosen, IsolationLevel.READ_UNCOMMITTED);
        LogPlace.Resolved targets = to.resolve(cluster, spans);
        List<Step> steps = spans.stream()
                .map(span -> {
                    OffsetAndMetadata commit = group.commits().get(span.partition());
                    return new Step(
                            span,
                            commit == null ? null : commit.offset(),
                            requireNonNull(targets.offsets().get(span.partition())));
                })
                .toList();
        return new GroupMove(group, topics, steps, targets.notes());
    }

    public long skipped() {
        return steps.stream().mapToLong(step -> Math.max(0, step.distance())).sum();
    }

    public long repeated() {
        return steps.stream().mapToLong(step -> Math.max(0, -step.distance())).sum();
    }

    public void apply(ClusterSession cluster) {
        topics.forEach(topic -> new TopicAdmin(cluster).describeAgain(AclOperation.READ, topic));
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        steps.forEach(step -> offsets.put(step.span().partition(), new OffsetAndMetadata(step.target())));
        // A commit below the start would leave the position to each consumer's auto.offset.reset.
        PartitionOffsets.lookUp(
                        cluster, List.copyOf(offsets.keySet()), OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED)
                .forEach((partition, start) -> {
                    if (requireNonNull(offsets.get(partition)).offset() < start) {
                        throw AdminRefusal.Kind.CONFLICT.because(
                                "The records of " + partition
                                        + " that the group would read next have been deleted since the plan was made. Make a new plan");
                    }
                });
        group.requireUnchanged(cluster, AclOperation.READ);
        try {
            ClusterSession.await(
                    group.type() == GroupType.SHARE
                            ? cluster.admin()
                                    .alterShareGroupOffsets(
                                            group.name(),
                                            steps.stream()
                                                    .collect(Collectors.toMap(
                                                            step -> step.span().partition(), Step::target)))
                                    .all()
                            : cluster.admin()
                                    .alterConsumerGroupOffsets(group.name(), offsets)
                                    .all());
        } catch (UnknownMemberIdException | GroupNotEmptyException e) {
            // That is how a broker refuses a commit from outside a group that has members.
            throw IdleGroup.joinedMeanwhile(group.name());
        }
    }
}
