package dev.weir.log.partition;

import dev.weir.log.disk.FilePlace;
import org.jspecify.annotations.Nullable;

/**
 * What the leader decided for one append.
 *
 * @param laneMillis the lane's time, which decreases only when a command sets it back
 * @param logAppendTimeMillis the timestamp for every record of the batch, or -1 to keep the producer's
 * @param place where the journal has the batch, if its segment is to refer to it there
 */
public record AppendStamp(
        int leaderEpoch,
        long laneMillis,
        long logAppendTimeMillis,
        @Nullable FilePlace place) {
    public AppendStamp(int leaderEpoch, long laneMillis, long logAppendTimeMillis) {
        this(leaderEpoch, laneMillis, logAppendTimeMillis, null);
    }
}
