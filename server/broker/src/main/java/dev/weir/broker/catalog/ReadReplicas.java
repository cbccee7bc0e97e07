package dev.weir.broker.catalog;

import dev.weir.log.LaneId;
import dev.weir.log.lane.Lane;
import org.jspecify.annotations.Nullable;

/** Fetching from followers (KIP-392). */
public interface ReadReplicas {
    /** Of a lone node. */
    ReadReplicas NONE = new ReadReplicas() {};

    int LEADER = -1;

    /** The lane as this node serves it to fetches without leading it, or null. Callable from any thread. */
    default @Nullable Lane followed(LaneId lane) {
        return null;
    }

    /** The follower that a client in the rack should fetch from, or {@link #LEADER}. Call it on the lane's loop. */
    default int preferredFor(Lane lane, String rack) {
        return LEADER;
    }

    /** Runs the action once no follower can serve a fetch without all that the lane has applied. Both happen on the lane's loop. */
    default void whenFollowersKnow(Lane led, Runnable action) {
        action.run();
    }
}
