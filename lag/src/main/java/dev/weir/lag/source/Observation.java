package dev.weir.lag.source;

import java.util.function.Function;

/**
 * Everything that one report is computed from.
 *
 * @param nowMillis the wall clock, read last
 * @param backlogs answers for every commit that exists in an available partition, until the source is next called
 */
public record Observation(Positions positions, long nowMillis, Function<Commit, Backlog> backlogs) {
    public Backlog backlogOf(Commit commit) {
        return backlogs.apply(commit);
    }
}
