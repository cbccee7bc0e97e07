package dev.weir.lag.source;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * Everything that one report is computed from.
 *
 * @param nowMillis the wall clock, read last
 * @param backlogs by partition and committed offset, for every commit that exists in an available partition
 */
public record Observation(Positions positions, long nowMillis, Map<TopicPartition, Map<Long, Backlog>> backlogs) {
    public Backlog backlogOf(Commit commit) {
        return requireNonNull(requireNonNull(backlogs.get(commit.partition())).get(commit.offset()));
    }
}
