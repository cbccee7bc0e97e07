package dev.weir.lag.source;

import java.util.function.Function;

/**
 * Everything that one report is computed from.
 *
 * @param nowMillis the wall clock, read last
 * @param backlogs answers for every commit that {@link GroupCommit#needsBacklogIn needs one} in an available partition, until the source is next called
 */
public record LagObservation(
        ClusterPositions positions, long nowMillis, Function<GroupCommit, CommitBacklog> backlogs) {
    public CommitBacklog backlogOf(GroupCommit commit) {
        return backlogs.apply(commit);
    }
}
