package dev.weir.cluster.recovery;

import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.raft.ReplicaDamage;
import dev.weir.log.LaneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What one running node has, for a recovery.
 *
 * @param run tells its process from any other that has had its id
 * @param connected the other nodes that it hears from
 * @param stopped the lanes that have files there and do not run
 */
public record NodeSurvey(
        int node,
        long directoryId,
        long run,
        List<Integer> connected,
        List<LaneCopy> copies,
        Map<LaneId, ReplicaDamage> stopped) {
    Stream<LaneCopy> copyOf(LaneId lane) {
        return copies.stream().filter(copy -> copy.lane().equals(lane));
    }

    void writeTo(FieldWriter out) {
        out.int32(node).int64(directoryId).int64(run).list(connected, FieldWriter::int32);
        out.list(copies, (to, copy) -> copy.writeTo(to));
        out.list(
                stopped.entrySet(),
                (to, lane) -> to.int32(lane.getKey().number())
                        .int8(lane.getValue().kind().code)
                        .string(lane.getValue().finding()));
    }

    static NodeSurvey readFrom(FieldReader in) {
        return new NodeSurvey(
                in.int32(),
                in.int64(),
                in.int64(),
                in.list(FieldReader::int32),
                in.list(LaneCopy::readFrom),
                FieldPayloads.mapOf(in.list(from -> Map.entry(
                        new LaneId(from.int32()),
                        new ReplicaDamage(
                                from.oneOf("kind of damage", ReplicaDamage.Kind.values(), kind -> kind.code),
                                from.string())))));
    }
}
