package dev.weir.lag.source;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/**
 * Where every log ends and every group stands.
 *
 * @param lookedAtNanos when the look began, on the clock of {@link LogPosition#observedNanos}
 * @param unavailable the partitions whose offsets could not be had, and why
 * @param commits each names a partition of one of the two maps
 * @param problems why commits may be missing
 */
public record Positions(
        long lookedAtNanos,
        Map<TopicPartition, LogPosition> logs,
        Map<TopicPartition, String> unavailable,
        List<Commit> commits,
        List<String> problems) {
    /** The places that need a {@link Backlog}. Groups that stand at the same one share it. */
    public Map<TopicPartition, Set<Long>> committedOffsets() {
        Map<TopicPartition, Set<Long>> offsets = new PartitionMap<>();
        for (Commit commit : commits) {
            if (commit.exists() && logs.containsKey(commit.partition())) {
                offsets.computeIfAbsent(commit.partition(), unused -> new HashSet<>(2))
                        .add(commit.offset());
            }
        }
        return offsets;
    }

    public Positions withLogs(Map<TopicPartition, LogPosition> newer) {
        return new Positions(lookedAtNanos, newer, unavailable, commits, problems);
    }
}
