package dev.weir.lag.kafka;

import dev.weir.lag.LagScope;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsResult;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListGroupsResult;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;

/** Asks which groups there are, what their members are assigned, and what they have committed. */
record ClusterGroups(Admin admin, LagScope scope) {
    List<String> names(List<String> problems) {
        if (scope.group() != null) {
            return List.of(scope.group());
        }
        ListGroupsResult listed = admin.listGroups();
        for (Throwable failure : AdminResult.of(listed.errors()).orThrow("Cannot list the groups")) {
            problems.add(
                    "Groups may be missing, because a broker did not list its own: " + AdminResult.reasonOf(failure));
        }
        return AdminResult.of(listed.valid()).orThrow("Cannot list the groups").stream()
                // A share group has no committed offsets.
                .filter(group -> group.type().orElse(GroupType.CLASSIC) != GroupType.SHARE)
                .map(GroupListing::groupId)
                .toList();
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
        ListConsumerGroupOffsetsResult result = admin.listConsumerGroupOffsets(
                groups.stream().collect(Collectors.toMap(group -> group, group -> new ListConsumerGroupOffsetsSpec())));
        for (String group : groups) {
            var answer = AdminResult.of(result.partitionsToOffsetAndMetadata(group));
            String subject = "Cannot read the commits of group '" + group + "'";
            if (answer.failure() != null && scope.group() == null) {
                problems.add(subject + ": " + answer.reason());
                continue;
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
