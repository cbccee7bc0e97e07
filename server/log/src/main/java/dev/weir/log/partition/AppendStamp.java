package dev.weir.log.partition;

/**
 * What the leader decided for one append.
 *
 * @param laneMillis the lane's time, which decreases only when a command sets it back
 * @param logAppendTimeMillis the timestamp for every record of the batch, or -1 to keep the producer's
 */
public record AppendStamp(int leaderEpoch, long laneMillis, long logAppendTimeMillis) {}
