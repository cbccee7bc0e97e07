package dev.weir.log.lane;

import dev.weir.log.ProposalOutcome;
import dev.weir.log.loop.Loop;
import java.util.List;
import java.util.function.Consumer;

/** What the metadata controller needs of a data lane. Call it on {@link #loop()}; callbacks run there, later. */
public interface TopicHost {
    Loop loop();

    /** The metadata version of the newest update applied here, or 0 before the first. */
    long topicsVersion();

    /**
     * Applies the updates, given in rising version order, as one command. Those at or below {@link #topicsVersion()}
     * are ignored, so sending one again is harmless. Accepted on a full disk.
     */
    void updateTopics(List<TopicUpdate> updates, Consumer<ProposalOutcome> done);

    /** The leader epoch of every partition here. Callable from any thread. */
    int leaderEpoch();

    /** False once the lane has stopped or this node no longer leads it. Callable from any thread. */
    boolean isOnline();

    /** How many nodes hold the lane. Callable from any thread. */
    default int replicationFactor() {
        return 1;
    }
}
