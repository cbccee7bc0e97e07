package dev.weir.cluster.view;

import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.log.LaneId;
import dev.weir.log.memory.StateBudget;
import java.util.Map;

/** What a node says of its memory for clients' state. It ends the storage report, where an earlier node does not look. */
public record MemoryReport(long limitBytes, long storedBytes, Map<LaneId, Long> laneBytes) {
    /** Of an earlier node, which sets no limit. */
    public static final MemoryReport UNKNOWN = new MemoryReport(Long.MAX_VALUE, 0, Map.of());

    public static MemoryReport of(StateBudget budget) {
        return new MemoryReport(budget.limitBytes(), budget.storedBytes(), budget.bytesByLane());
    }

    long bytesOf(LaneId lane) {
        return laneBytes.getOrDefault(lane, 0L);
    }

    void writeTo(FieldWriter out) {
        out.int64(limitBytes).int64(storedBytes);
        out.list(
                laneBytes.entrySet(),
                (to, lane) -> to.int32(lane.getKey().number()).int64(lane.getValue()));
    }

    static MemoryReport readFrom(FieldReader in) {
        return in.isAtEnd()
                ? UNKNOWN
                : new MemoryReport(
                        in.int64(),
                        in.int64(),
                        FieldPayloads.mapOf(in.list(from -> Map.entry(new LaneId(from.int32()), from.int64()))));
    }
}
