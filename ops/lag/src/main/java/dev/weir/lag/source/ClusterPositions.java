package dev.weir.lag.source;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Where every log ends and every group stands.
 *
 * @param lookedAtNanos when the look began, on the clock of {@link LogPosition#observedNanos}
 * @param unavailable the partitions whose offsets could not be had, and why
 * @param commits each names a partition of one of the two maps
 * @param problems why commits may be missing
 */
public record ClusterPositions(
        long lookedAtNanos,
        Map<TopicPartition, LogPosition> logs,
        Map<TopicPartition, String> unavailable,
        List<GroupCommit> commits,
        List<String> problems) {
    /** The places that need a {@link CommitBacklog}. Groups that stand at the same one share it. */
    public Map<TopicPartition, Set<Long>> committedOffsets() {
        Map<TopicPartition, Set<Long>> offsets = newPartitionMap();
        for (GroupCommit commit : commits) {
            LogPosition log = logs.get(commit.partition());
            if (log != null && commit.needsBacklogIn(log)) {
                offsets.compute(commit.partition(), (unused, known) -> plus(known, commit.backlogOffset()));
            }
        }
        return offsets;
    }

    /** Most partitions have one reader, and a set of one is a third of the size. */
    private static Set<Long> plus(@Nullable Set<Long> known, long offset) {
        if (known == null) {
            return Set.of(offset);
        }
        Set<Long> more = known.size() == 1 ? new HashSet<>(known) : known;
        more.add(offset);
        return more;
    }

    public ClusterPositions withLogs(Map<TopicPartition, LogPosition> newer) {
        return new ClusterPositions(lookedAtNanos, newer, unavailable, commits, problems);
    }

    /** Not a hash map, since topics whose names differ by a number give their partitions the same hash codes. */
    public static <V> Map<TopicPartition, V> newPartitionMap() {
        return new TreeMap<>(Comparator.comparing(TopicPartition::topic).thenComparingInt(TopicPartition::partition));
    }
}
