package dev.weir.log.lane;

import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a lane needs of its cluster to move partitions. Call it on the lane's loop; answers come on any thread. */
public interface MovePeers {
    /** Asks the leader of the partition's own lane. The answer is null if that cannot help just now. */
    void read(LaneId source, CopyRequest request, Consumer<@Nullable CopyPiece> done);

    /** Asks metadata to name the new lane, which it does only while this is the move's latest attempt. */
    void complete(PartitionId partition, long attempt, int epochOffset, Runnable done);

    /** Asks metadata for a new attempt, which thaws the partition. */
    void retry(PartitionId partition, long attempt);

    /** Asks metadata to call the move off, which removes the copy. */
    void cancel(PartitionId partition, long attempt);

    boolean isAnyReplicaFull(LaneId lane);

    /** Runs the action once no follower can serve a fetch without all that the lane has applied. */
    void whenFollowersKnow(Lane lane, Runnable action);

    /** Counts copied bytes against the node's rate, and returns the time until which to wait. */
    long freeAtNanosAfter(long bytes, long startedNanos);
}
