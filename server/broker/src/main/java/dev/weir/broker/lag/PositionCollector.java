package dev.weir.broker.lag;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.GroupProgress;
import dev.weir.broker.group.TopicCommits;
import dev.weir.broker.share.SharePartitions;
import dev.weir.lag.source.ClusterPositions;
import dev.weir.lag.source.GroupCommit;
import dev.weir.lag.source.LogPosition;
import dev.weir.log.LaneId;
import dev.weir.log.TopicId;
import dev.weir.log.lane.Lane;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** One pass over the catalog, the lanes and the groups. The logs are read before commits are added, whenever those were copied. */
final class PositionCollector {
    final Map<TopicPartition, LogPosition> logs = ClusterPositions.newPartitionMap();
    final Map<TopicPartition, String> unavailable = new HashMap<>();
    final Map<Lane, List<HostedPartition>> byLane = new LinkedHashMap<>();

    private final Map<TopicId, List<HostedPartition>> partitionsById;
    private final Map<String, Topic> topicsByName = new HashMap<>();
    private final List<GroupCommit> commits = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();
    private final Map<TopicPartition, Map<String, ShareState>> shareStates = ClusterPositions.newPartitionMap();
    private final SharePartitions shares;
    private final Set<TopicId> firstTopics;
    private final long beganNanos;

    /** The topics that are not among the first ones are known to have begun empty since. */
    PositionCollector(
            Map<TopicId, List<HostedPartition>> partitionsById,
            Map<LaneId, Lane> lanes,
            SharePartitions shares,
            Set<TopicId> firstTopics,
            long beganNanos) {
        this.shares = shares;
        this.firstTopics = firstTopics;
        this.beganNanos = beganNanos;
        this.partitionsById = partitionsById;
        for (List<HostedPartition> partitions : partitionsById.values()) {
            Topic topic = partitions.get(0).topic();
            topicsByName.put(topic.name(), topic);
            for (HostedPartition partition : partitions) {
                Lane lane = lanes.get(topic.lanes().get(partition.id().index()));
                if (lane != null && lane.isOnline()) {
                    byLane.computeIfAbsent(lane, unused -> new ArrayList<>()).add(partition);
                } else {
                    unavailable.put(partition.name(), "the partition is offline");
                }
            }
        }
    }

    void readLogs() {
        record SampledBounds(HostedPartition partition, PartitionBounds bounds, Map<String, ShareState> shared) {}
        byLane.forEach((lane, partitions) -> PartitionVisits.forEachPartition(
                lane,
                partitions,
                (hosted, log) -> new SampledBounds(
                        hosted, PartitionBounds.of(hosted, log, lane), ShareState.allOf(log, lane, shares)),
                seen -> {
                    long nanos = lane.loop().nowNanos();
                    seen.forEach(each -> put(each.partition(), each.bounds().start(), each.bounds(), nanos));
                    seen.stream()
                            .filter(each -> !each.shared().isEmpty())
                            .forEach(each -> shareStates.put(each.partition().name(), each.shared()));
                }));
        byLane.forEach((lane, partitions) -> partitions.stream()
                .filter(partition -> !logs.containsKey(partition.name()))
                .forEach(partition -> noteAbsent(partition, lane)));
    }

    /** On a lone node it has been deleted. In a cluster it may be between two lanes, and its lag must not drop out of a total. */
    void noteAbsent(HostedPartition partition, Lane lane) {
        logs.remove(partition.name());
        if (lane.isReplicated()) {
            unavailable.putIfAbsent(partition.name(), "the partition is moving");
        }
    }

    /** Moves the end of a log that was read before, and keeps its start. */
    void updateEnd(HostedPartition partition, PartitionBounds bounds, long nanos) {
        put(partition, requireNonNull(logs.get(partition.name())).startOffset(), bounds, nanos);
    }

    private void put(HostedPartition partition, long start, PartitionBounds bounds, long nanos) {
        boolean isNew = !firstTopics.contains(partition.topic().id());
        logs.put(
                partition.name(),
                new LogPosition(partition.topicId(), start, bounds.end(), nanos, isNew, bounds.hasGaps()));
    }

    /** With all rows, a group also has one for each partition of its topics in which it has not committed. */
    void addCommits(List<GroupProgress> groups, boolean allOnline, boolean allRows, LagAllowance allowance) {
        List<GroupProgress> kept = allowance.groupsThatFit(groups, this::topicsOf);
        if (kept.size() < groups.size()) {
            problems.add(
                    "The %d widest of %d groups are left out, because their rows do not fit the node's memory. Delete groups, or give it more heap"
                            .formatted(groups.size() - kept.size(), groups.size()));
        }
        for (GroupProgress group : kept) {
            add(group, allRows);
        }
        if (!allOnline) {
            problems.add("Groups may be missing, because a coordinator lane is offline");
        }
    }

    /** The partitions of each topic that it has committed in or subscribes to. */
    private List<List<HostedPartition>> topicsOf(GroupProgress group) {
        Set<TopicId> topics = new HashSet<>(group.offsets().keySet());
        group.subscriptions().stream()
                .map(topicsByName::get)
                .filter(Objects::nonNull)
                .forEach(topic -> topics.add(topic.id()));
        return topics.stream().map(partitionsById::get).filter(Objects::nonNull).toList();
    }

    private void add(GroupProgress group, boolean allRows) {
        for (List<HostedPartition> partitions : topicsOf(group)) {
            TopicCommits offsets =
                    group.offsets().getOrDefault(partitions.get(0).topic().id(), TopicCommits.NONE);
            boolean isShared = offsets.size() == 0
                    && group.offsets().containsKey(partitions.get(0).topic().id());
            // Both are in the order of the partitions.
            int row = 0;
            for (HostedPartition hosted : partitions) {
                TopicPartition partition = hosted.name();
                ShareState shared =
                        isShared ? shareStates.getOrDefault(partition, Map.of()).get(group.groupId()) : null;
                if (row < offsets.size() && offsets.partition(row) == partition.partition()) {
                    commits.add(new GroupCommit(
                            group.groupId(),
                            partition,
                            offsets.offset(row),
                            offsets.committedAtMillis(row),
                            !group.subscriptions().isEmpty()));
                    row++;
                } else if (shared != null) {
                    commits.add(new GroupCommit(
                            group.groupId(),
                            partition,
                            shared.startOffset(),
                            shared.changedMillis(),
                            !group.subscriptions().isEmpty(),
                            shared.progress()));
                } else if (allRows) {
                    commits.add(GroupCommit.none(group.groupId(), partition));
                }
            }
        }
    }

    ClusterPositions positions() {
        // What is in neither map was deleted during the pass.
        commits.removeIf(
                commit -> !logs.containsKey(commit.partition()) && !unavailable.containsKey(commit.partition()));
        return new ClusterPositions(beganNanos, logs, unavailable, commits, problems);
    }
}
