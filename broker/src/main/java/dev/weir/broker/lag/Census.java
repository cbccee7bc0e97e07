package dev.weir.broker.lag;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.GroupProgress;
import dev.weir.broker.group.store.CommittedOffset;
import dev.weir.lag.LagUnavailableException;
import dev.weir.lag.source.Commit;
import dev.weir.lag.source.LogPosition;
import dev.weir.lag.source.PartitionMap;
import dev.weir.lag.source.Positions;
import dev.weir.log.LaneId;
import dev.weir.log.TopicId;
import dev.weir.log.lane.Lane;
import dev.weir.log.partition.Partition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;

/** One pass over the catalog, the lanes and the groups. Its steps may be taken in either order. */
final class Census {
    private static final int PATIENCE_SECONDS = 10;
    private static final int PARTITIONS_PER_VISIT = 256;

    final Map<TopicPartition, LogPosition> logs = new PartitionMap<>();
    final Map<TopicPartition, String> unavailable = new HashMap<>();
    final Map<Lane, List<Hosted>> byLane = new LinkedHashMap<>();

    private final Map<TopicId, List<Hosted>> partitionsById;
    private final Map<String, Topic> topicsByName = new HashMap<>();
    private final List<Commit> commits = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();
    private final Set<TopicId> firstTopics;
    private final long beganNanos;

    /** The topics that are not among the first ones are known to have begun empty since. */
    Census(
            Map<TopicId, List<Hosted>> partitionsById,
            Map<LaneId, Lane> lanes,
            Set<TopicId> firstTopics,
            long beganNanos) {
        this.firstTopics = firstTopics;
        this.beganNanos = beganNanos;
        this.partitionsById = partitionsById;
        for (List<Hosted> partitions : partitionsById.values()) {
            Topic topic = partitions.get(0).topic();
            topicsByName.put(topic.name(), topic);
            for (Hosted partition : partitions) {
                Lane lane = lanes.get(topic.lanes().get(partition.id().index()));
                if (lane != null && lane.isOnline()) {
                    byLane.computeIfAbsent(lane, unused -> new ArrayList<>()).add(partition);
                } else {
                    unavailable.put(partition.name(), "the partition is offline");
                }
            }
        }
    }

    static <T> T await(CompletableFuture<T> answerOfALoop) {
        try {
            return answerOfALoop.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            throw new LagUnavailableException(
                    "A shard of the broker did not answer within " + PATIENCE_SECONDS + " s", e);
        } catch (ExecutionException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Cuts the list into as many partitions as a loop can look at without keeping its clients waiting. */
    static List<List<Hosted>> inVisits(List<Hosted> partitions) {
        List<List<Hosted>> visits = new ArrayList<>();
        for (int from = 0; from < partitions.size(); from += PARTITIONS_PER_VISIT) {
            visits.add(partitions.subList(from, Math.min(partitions.size(), from + PARTITIONS_PER_VISIT)));
        }
        return visits;
    }

    /** The partitions that still exist, in one visit to the lane's loop. */
    static <T> List<T> visit(Lane lane, List<Hosted> partitions, BiFunction<Hosted, Partition, T> look) {
        Supplier<List<T>> onLoop = () -> {
            List<T> seen = new ArrayList<>(partitions.size());
            for (Hosted hosted : partitions) {
                Partition partition = lane.partition(hosted.id());
                if (partition != null) {
                    seen.add(look.apply(hosted, partition));
                }
            }
            return seen;
        };
        return await(CompletableFuture.supplyAsync(onLoop, lane.loop()));
    }

    void readLogs() {
        record Seen(Hosted partition, Bounds bounds) {}
        byLane.forEach((lane, partitions) -> {
            for (List<Hosted> some : inVisits(partitions)) {
                List<Seen> seen = visit(lane, some, (hosted, log) -> new Seen(hosted, Bounds.of(hosted, log)));
                long nanos = lane.loop().nowNanos();
                seen.forEach(each -> put(each.partition(), each.bounds().start(), each.bounds(), nanos));
            }
        });
    }

    /** Moves the end of a log that was read before, and keeps its start. */
    void updateEnd(Hosted partition, Bounds bounds, long nanos) {
        put(partition, requireNonNull(logs.get(partition.name())).startOffset(), bounds, nanos);
    }

    private void put(Hosted partition, long start, Bounds bounds, long nanos) {
        boolean isNew = !firstTopics.contains(partition.topic().id());
        logs.put(
                partition.name(),
                new LogPosition(partition.topicId(), start, bounds.end(), nanos, isNew, bounds.hasGaps()));
    }

    /** With all rows, a group also has one for each partition of its topics in which it has not committed. */
    void addCommits(List<GroupProgress> groups, boolean allOnline, boolean allRows) {
        groups.forEach(group -> add(group, allRows));
        if (!allOnline) {
            problems.add("Groups may be missing, because a coordinator lane is offline");
        }
    }

    private void add(GroupProgress group, boolean allRows) {
        Set<TopicId> topics = new HashSet<>(group.offsets().keySet());
        group.subscriptions().stream()
                .map(topicsByName::get)
                .filter(Objects::nonNull)
                .forEach(topic -> topics.add(topic.id()));
        for (TopicId id : topics) {
            Map<Integer, CommittedOffset> offsets = group.offsets().getOrDefault(id, Map.of());
            for (Hosted hosted : partitionsById.getOrDefault(id, List.of())) {
                CommittedOffset commit = offsets.get(hosted.id().index());
                TopicPartition partition = hosted.name();
                if (commit != null) {
                    commits.add(new Commit(group.groupId(), partition, commit.offset(), commit.committedAtMillis()));
                } else if (allRows) {
                    commits.add(Commit.none(group.groupId(), partition));
                }
            }
        }
    }

    Positions positions() {
        // What is in neither map was deleted during the pass.
        commits.removeIf(
                commit -> !logs.containsKey(commit.partition()) && !unavailable.containsKey(commit.partition()));
        return new Positions(beganNanos, logs, unavailable, commits, problems);
    }
}
