package dev.weir.lag.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.lag.LagScope;
import dev.weir.lag.source.ClusterPositions;
import dev.weir.lag.source.GroupCommit;
import dev.weir.lag.source.LogPosition;
import dev.weir.lag.source.ShareProgress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** One round of admin calls. A partition that fails is marked, and is not waited for a second time. */
final class OffsetsSnapshot {
    private final Admin admin;
    private final ClusterGroups cluster;
    private final LagScope scope;
    private final LongSupplier nanoClock;
    private final List<String> problems = new ArrayList<>();
    private final Map<String, TopicDescription> topics = new HashMap<>();
    private final Set<TopicPartition> available = new HashSet<>();
    private final Map<TopicPartition, String> unavailable = new HashMap<>();
    private Map<TopicPartition, Long> stableOffsets = Map.of();
    private Map<TopicPartition, Long> endsBeforeCommits = Map.of();
    private Map<TopicPartition, LogPosition> logs = Map.of();

    OffsetsSnapshot(Admin admin, ClusterGroups cluster, LagScope scope, LongSupplier nanoClock) {
        this.admin = admin;
        this.cluster = cluster;
        this.scope = scope;
        this.nanoClock = nanoClock;
    }

    /** A thorough look also finds groups that are yet to commit, and the last stable offsets. */
    ClusterPositions take(boolean thorough) {
        long beganNanos = nanoClock.getAsLong();
        // Each later call would wait out its own timeout for a cluster that is gone.
        AdminResult.of(admin.describeCluster().nodes()).orThrow("Cannot reach the cluster");
        ClusterGroups.Listing listing = cluster.list(problems);
        List<String> groups = listing.names();
        // A group that was named is not listed, so only its description says whether it has members.
        Map<String, Set<TopicPartition>> assigned =
                thorough || scope.group() != null ? cluster.assignments(groups) : Map.of();
        Set<TopicPartition> inUse = new HashSet<>();
        assigned.values().forEach(inUse::addAll);
        if (scope.group() != null) {
            cluster.commits(groups, problems).values().forEach(offsets -> inUse.addAll(offsets.keySet()));
        }
        describe(topicsOf(inUse), inUse);

        Map<TopicPartition, Long> starts = offsets(OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
        if (cluster.hasShareGroups()) {
            endsBeforeCommits = offsets(OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
        }
        Map<String, Map<TopicPartition, ClusterGroups.Position>> committed = cluster.commits(groups, problems);
        if (thorough) {
            stableOffsets = offsets(OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
        }
        logs = logsFrom(starts);
        List<GroupCommit> commits = new ArrayList<>();
        committed.forEach((group, offsets) -> {
            Set<TopicPartition> own = assigned.getOrDefault(group, Set.of());
            addRows(group, offsets, own, listing.withMembers().contains(group) || !own.isEmpty(), commits);
        });
        return new ClusterPositions(beganNanos, logs, unavailable, commits, problems);
    }

    long stableOffsetOf(TopicPartition partition) {
        return requireNonNull(stableOffsets.get(partition));
    }

    private Set<String> topicsOf(Set<TopicPartition> inUse) {
        if (scope.topic() != null) {
            return Set.of(scope.topic());
        }
        Set<String> names = inUse.stream().map(TopicPartition::topic).collect(Collectors.toCollection(HashSet::new));
        if (scope.group() == null) {
            names.addAll(AdminResult.of(admin.listTopics().names()).orThrow("Cannot list the topics"));
        }
        return names;
    }

    private void describe(Set<String> names, Set<TopicPartition> inUse) {
        admin.describeTopics(names).topicNameValues().forEach((name, call) -> {
            AdminResult<TopicDescription> answer = AdminResult.of(call);
            if (answer.failure() == null || answer.timedOut() || scope.topic() != null) {
                add(answer.orThrow("Cannot describe topic '" + name + "'"));
            } else if (!(answer.failure() instanceof UnknownTopicOrPartitionException)) {
                inUse.stream()
                        .filter(partition -> partition.topic().equals(name))
                        .forEach(partition -> unavailable.put(partition, answer.reason()));
            }
        });
    }

    private void add(TopicDescription topic) {
        topics.put(topic.name(), topic);
        for (TopicPartitionInfo info : topic.partitions()) {
            TopicPartition partition = new TopicPartition(topic.name(), info.partition());
            if (info.leader() == null || info.leader().isEmpty()) {
                unavailable.put(partition, "the partition has no leader");
            } else {
                available.add(partition);
            }
        }
    }

    private Map<TopicPartition, Long> offsets(OffsetSpec spec, IsolationLevel isolation) {
        Map<TopicPartition, OffsetSpec> request = new HashMap<>();
        available.forEach(partition -> request.put(partition, spec));
        Map<TopicPartition, Long> offsets = new HashMap<>();
        if (request.isEmpty()) {
            return offsets;
        }
        ListOffsetsResult result = admin.listOffsets(request, new ListOffsetsOptions(isolation));
        DeletedTopics deleted = new DeletedTopics(admin);
        for (TopicPartition partition : request.keySet()) {
            if (!deleted.awaitUnlessDeleted(partition.topic(), result.partitionResult(partition))) {
                available.remove(partition);
                continue;
            }
            var answer = AdminResult.of(result.partitionResult(partition));
            if (answer.value() != null) {
                offsets.put(partition, answer.value().offset());
            } else {
                available.remove(partition);
                unavailable.put(partition, answer.reason());
            }
        }
        return offsets;
    }

    private Map<TopicPartition, LogPosition> logsFrom(Map<TopicPartition, Long> starts) {
        Map<TopicPartition, Long> ends = offsets(OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
        long nanos = nanoClock.getAsLong();
        Map<TopicPartition, LogPosition> logs = new HashMap<>();
        ends.forEach((partition, end) -> {
            Uuid topicId = requireNonNull(topics.get(partition.topic())).topicId();
            long start = Math.min(end, requireNonNull(starts.get(partition)));
            logs.put(
                    partition,
                    new LogPosition(requireNonNullElse(topicId, Uuid.ZERO_UUID), start, end, nanos, false, false));
        });
        return logs;
    }

    /** A group has a row for every partition of each topic that it has touched. */
    private void addRows(
            String group,
            Map<TopicPartition, ClusterGroups.Position> offsets,
            Set<TopicPartition> assigned,
            boolean hasMembers,
            List<GroupCommit> rows) {
        Set<TopicPartition> partitions = new HashSet<>(offsets.keySet());
        partitions.addAll(assigned);
        for (String name : partitions.stream().map(TopicPartition::topic).collect(Collectors.toSet())) {
            TopicDescription topic = topics.get(name);
            if (topic != null) {
                topic.partitions().forEach(info -> partitions.add(new TopicPartition(name, info.partition())));
            }
        }
        for (TopicPartition partition : partitions) {
            if (available.contains(partition) || unavailable.containsKey(partition)) {
                ClusterGroups.Position position = offsets.get(partition);
                LogPosition log = logs.get(partition);
                ShareProgress share = position == null || log == null
                        ? null
                        : cluster.progressOf(
                                group,
                                partition,
                                position,
                                endsBeforeCommits.getOrDefault(partition, 0L),
                                log.endOffset());
                rows.add(new GroupCommit(
                        group,
                        partition,
                        position == null ? GroupCommit.NONE : position.offset(),
                        GroupCommit.NONE,
                        hasMembers,
                        share));
            }
        }
    }
}
