package dev.weir.broker.catalog;

import java.util.List;
import org.apache.kafka.common.record.internal.RecordBatch;

/**
 * Where a lane is, in the terms of Kafka's metadata.
 *
 * @param leader {@link #NO_LEADER} if none is known
 * @param replicas the first is the preferred leader
 */
public record LaneView(int leader, int epoch, List<Integer> replicas, List<Integer> inSync, List<Integer> offline) {
    public static final int NO_LEADER = -1;

    public static LaneView leaderless(List<Integer> replicas, List<Integer> offline) {
        return new LaneView(NO_LEADER, RecordBatch.NO_PARTITION_LEADER_EPOCH, replicas, List.of(), offline);
    }

    /** The same for one partition of the lane, whose leader epoch is its own once it has moved. */
    public LaneView of(Topic topic, int index) {
        int offset = topic.moves().epochOffsetOf(index);
        return offset == 0 || !hasLeader() ? this : new LaneView(leader, epoch + offset, replicas, inSync, offline);
    }

    public boolean hasLeader() {
        return leader != NO_LEADER;
    }
}
