package dev.weir.lag.source;

import dev.weir.lag.FigureValue;
import org.jspecify.annotations.Nullable;

/**
 * What a share group has done in a partition beyond its start offset, which stands in for its commit.
 *
 * @param finished the offsets above the start offset that the log still has, and that will not be delivered again
 * @param deliveries null if the source cannot tell
 */
public record ShareProgress(FigureValue finished, @Nullable Deliveries deliveries) {
    /**
     * Redeliveries and records given up count from when the group began in the partition, or was last moved.
     *
     * @param finishedAndDeleted the finished offsets between the group's start offset and that of the log
     */
    public record Deliveries(long inFlight, long redeliveries, long givenUp, long finishedAndDeleted) {}
}
