package dev.weir.lag.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.weir.lag.LagScope;
import dev.weir.lag.LagUnavailableException;
import dev.weir.lag.source.ShareProgress;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsResult;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListGroupsResult;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** Asks which groups there are, what their members are assigned, and what they have committed. For one thread. */
final class ClusterGroups {
    private static final String OFFSETS_TOPIC = "__consumer_offsets";

    /** The client retries a missing coordinator until its time is up, and every other group would wait for that. */
    private static final int BRIEF_MILLIS = 1000;

    private final Admin admin;
    private final LagScope scope;
    private final Set<String> seen = new HashSet<>();
    private final Set<String> shareGroups = new HashSet<>();
    private final ShareEstimates estimates = new ShareEstimates();

    record Listing(List<String> names, Set<String> withMembers) {}

    /** A commit, or a share group's start offset, which may come with its lag. */
    record Position(long offset, @Nullable Long shareLag) {}

    ClusterGroups(Admin admin, LagScope scope) {
        this.admin = admin;
        this.scope = scope;
    }

    Listing list(List<String> problems) {
        shareGroups.clear();
        estimates.beginLook();
        if (scope.group() != null) {
            return new Listing(List.of(scope.group()), Set.of());
        }
        ListGroupsResult listed = admin.listGroups();
        for (Throwable failure : AdminResult.of(listed.errors()).orThrow("Cannot list the groups")) {
            problems.add(
                    "Groups may be missing, because a broker did not list its own: " + AdminResult.reasonOf(failure));
        }
        Collection<GroupListing> groups = AdminResult.of(listed.valid()).orThrow("Cannot list the groups");
        groups.stream()
                .filter(group -> group.type().equals(Optional.of(GroupType.SHARE)))
                .forEach(group -> shareGroups.add(group.groupId()));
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
            GroupDescriptions.of(admin, groups, new DescribeConsumerGroupsOptions())
                    .forEach((group, call) -> {
                        var description = AdminResult.of(call).value();
                        if (description != null) {
                            if (description.type() == GroupType.SHARE) {
                                shareGroups.add(group);
                            }
                            Set<TopicPartition> partitions = assigned.computeIfAbsent(group, unused -> new HashSet<>());
                            description
                                    .members()
                                    .forEach(member -> partitions.addAll(
                                            member.assignment().topicPartitions()));
                        }
                    });
        }
        return assigned;
    }

    boolean hasShareGroups() {
        return !shareGroups.isEmpty();
    }

    /** Null unless it is a share group. The ends are from before and after its position was asked for. */
    @Nullable
    ShareProgress progressOf(String group, TopicPartition partition, Position position, long endBefore, long endAfter) {
        return shareGroups.contains(group)
                ? estimates.progressOf(group, partition, position.offset(), position.shareLag(), endBefore, endAfter)
                : null;
    }

    Map<String, Map<TopicPartition, Position>> commits(List<String> groups, List<String> problems) {
        Map<String, Map<TopicPartition, Position>> commits = new HashMap<>();
        ask(groups).forEach((group, call) -> {
            var answer = AdminResult.of(call);
            String subject = "Cannot read the commits of group '" + group + "'";
            if (answer.failure() != null && scope.group() == null) {
                problems.add(subject + ": " + answer.reason());
            } else if (answer.timedOut()) {
                // Otherwise the address of the cluster would get the blame.
                AdminResult.of(admin.describeCluster().nodes()).orThrow("Cannot reach the cluster");
                throw new LagUnavailableException(subject + ": its coordinator does not answer");
            } else {
                commits.put(group, answer.orThrow(subject));
            }
        });
        return commits;
    }

    private Map<String, KafkaFuture<Map<TopicPartition, Position>>> ask(List<String> groups) {
        Map<String, KafkaFuture<Map<TopicPartition, Position>>> calls = new LinkedHashMap<>();
        List<String> committing =
                groups.stream().filter(group -> !shareGroups.contains(group)).toList();
        if (!committing.isEmpty()) {
            var result = admin.listConsumerGroupOffsets(everyPartitionOf(committing));
            committing.forEach(group -> calls.put(
                    group,
                    positions(
                            result.partitionsToOffsetAndMetadata(group),
                            commit -> new Position(commit.offset(), null))));
        }
        if (!shareGroups.isEmpty()) {
            var result = admin.listShareGroupOffsets(shareGroups.stream()
                    .collect(Collectors.toMap(group -> group, group -> new ListShareGroupOffsetsSpec())));
            shareGroups.forEach(group -> calls.put(
                    group,
                    positions(
                            result.partitionsToOffsetInfo(group),
                            info -> new Position(info.startOffset(), info.lag().orElse(null)))));
        }
        return calls;
    }

    /** The client has null for a partition without an offset. */
    private static <T> KafkaFuture<Map<TopicPartition, Position>> positions(
            KafkaFuture<Map<TopicPartition, T>> call, Function<T, Position> asPosition) {
        return call.thenApply(offsets -> offsets.entrySet().stream()
                .filter(entry -> entry.getValue() != null)
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> asPosition.apply(entry.getValue()))));
    }
}
