package dev.weir.lag.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.weir.lag.LagScope;
import dev.weir.lag.LagUnavailableException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsResult;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListGroupsResult;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;

/** Asks which groups there are, what their members are assigned, and what they have committed. For one thread. */
final class ClusterGroups {
    private static final String OFFSETS_TOPIC = "__consumer_offsets";

    /** The client retries a missing coordinator until its time is up, and every other group would wait for that. */
    private static final int BRIEF_MILLIS = 1000;

    private final Admin admin;
    private final LagScope scope;
    private final Set<String> seen = new HashSet<>();

    record Listing(List<String> names, Set<String> withMembers) {}

    ClusterGroups(Admin admin, LagScope scope) {
        this.admin = admin;
        this.scope = scope;
    }

    Listing list(List<String> problems) {
        if (scope.group() != null) {
            return new Listing(List.of(scope.group()), Set.of());
        }
        ListGroupsResult listed = admin.listGroups();
        for (Throwable failure : AdminResult.of(listed.errors()).orThrow("Cannot list the groups")) {
            problems.add(
                    "Groups may be missing, because a broker did not list its own: " + AdminResult.reasonOf(failure));
        }
        List<GroupListing> groups = AdminResult.of(listed.valid()).orThrow("Cannot list the groups").stream()
                // A share group has no committed offsets.
                .filter(group -> group.type().orElse(GroupType.CLASSIC) != GroupType.SHARE)
                .toList();
        List<String> names = groups.stream().map(GroupListing::groupId).toList();
        checkCoordinators(problems);
        checkVanished(names, problems);
        return new Listing(
                names,
                groups.stream()
                        .filter(group -> group.groupState()
                                .filter(state -> state != GroupState.EMPTY && state != GroupState.DEAD)
                                .isPresent())
                        .map(GroupListing::groupId)
                        .collect(Collectors.toSet()));
    }

    /** Only the brokers that are up are asked for their groups, so a list that lacks some comes with no error. */
    private void checkCoordinators(List<String> problems) {
        var briefly = new DescribeTopicsOptions().timeoutMs(BRIEF_MILLIS);
        Map<String, TopicDescription> topics = requireNonNullElse(
                AdminResult.of(admin.describeTopics(List.of(OFFSETS_TOPIC), briefly)
                                .allTopicNames())
                        .value(),
                Map.of());
        long leaderless = topics.values().stream()
                .flatMap(topic -> topic.partitions().stream())
                .filter(info -> info.leader() == null || info.leader().isEmpty())
                .count();
        if (leaderless > 0) {
            problems.add(
                    "Groups may be missing, because a coordinator is down: %s has no leader in %d of its partitions"
                            .formatted(OFFSETS_TOPIC, leaderless));
        }
    }

    /** This needs no right beyond the groups themselves. The coordinator of one that was deleted says so at once. */
    private void checkVanished(List<String> listed, List<String> problems) {
        listed.forEach(seen::remove);
        if (!seen.isEmpty()) {
            ListConsumerGroupOffsetsResult result = admin.listConsumerGroupOffsets(
                    everyPartitionOf(seen), new ListConsumerGroupOffsetsOptions().timeoutMs(BRIEF_MILLIS));
            seen.removeIf(group -> !isStillThere(AdminResult.of(result.partitionsToOffsetAndMetadata(group))));
            seen.stream()
                    .min(Comparator.naturalOrder())
                    .ifPresent(first -> problems.add("Group '%s'%s is missing, because its coordinator is down"
                            .formatted(first, seen.size() == 1 ? "" : ", like " + (seen.size() - 1) + " more,")));
        }
        seen.addAll(listed);
    }

    private static boolean isStillThere(AdminResult<Map<TopicPartition, OffsetAndMetadata>> commits) {
        return commits.value() == null
                ? commits.failure() instanceof RetriableException
                : !commits.value().isEmpty();
    }

    private static Map<String, ListConsumerGroupOffsetsSpec> everyPartitionOf(Collection<String> groups) {
        return groups.stream().collect(Collectors.toMap(group -> group, group -> new ListConsumerGroupOffsetsSpec()));
    }

    /** A group that cannot be described as one of consumers is left out; its commits still show. */
    Map<String, Set<TopicPartition>> assignments(List<String> groups) {
        Map<String, Set<TopicPartition>> assigned = new HashMap<>();
        if (!groups.isEmpty()) {
            admin.describeConsumerGroups(groups).describedGroups().forEach((group, call) -> {
                var description = AdminResult.of(call).value();
                if (description != null) {
                    Set<TopicPartition> partitions = assigned.computeIfAbsent(group, unused -> new HashSet<>());
                    description
                            .members()
                            .forEach(member ->
                                    partitions.addAll(member.assignment().topicPartitions()));
                }
            });
        }
        return assigned;
    }

    Map<String, Map<TopicPartition, Long>> commits(List<String> groups, List<String> problems) {
        Map<String, Map<TopicPartition, Long>> commits = new HashMap<>();
        if (groups.isEmpty()) {
            return commits;
        }
        ListConsumerGroupOffsetsResult result = admin.listConsumerGroupOffsets(everyPartitionOf(groups));
        for (String group : groups) {
            var answer = AdminResult.of(result.partitionsToOffsetAndMetadata(group));
            String subject = "Cannot read the commits of group '" + group + "'";
            if (answer.failure() != null && scope.group() == null) {
                problems.add(subject + ": " + answer.reason());
                continue;
            }
            if (answer.timedOut()) {
                // Otherwise the address of the cluster would get the blame.
                AdminResult.of(admin.describeCluster().nodes()).orThrow("Cannot reach the cluster");
                throw new LagUnavailableException(subject + ": its coordinator does not answer");
            }
            Map<TopicPartition, Long> offsets = new HashMap<>();
            answer.orThrow(subject).forEach((partition, commit) -> {
                if (commit != null) {
                    offsets.put(partition, commit.offset());
                }
            });
            commits.put(group, offsets);
        }
        return commits;
    }
}
