package dev.weir.cluster.view;

import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.raft.ReplicaDamage;
import dev.weir.log.LaneId;
import java.util.Map;

/**
 * What a node says of its disk and its memory. It ends the node's report, where a node of format version 1 does not look.
 *
 * @param formatVersion the newest storage format that the node reads
 */
public record StorageReport(
        int formatVersion, boolean diskHangs, Map<LaneId, ReplicaDamage> damage, MemoryReport memory) {
    /**
     * Raise it with whatever an earlier node cannot read, or that node counts as upgraded. Version 4 has share groups, Streams
     * groups and the validation of schema ids.
     */
    public static final int FORMAT_VERSION = 4;

    /** The first in which a node follows the node settings that are stored in the metadata. */
    public static final int DYNAMIC_SETTINGS_VERSION = 3;

    void writeTo(FieldWriter out) {
        out.int32(formatVersion).int8(FieldPayloads.flag(diskHangs));
        out.list(
                damage.entrySet(),
                (to, lane) -> to.int32(lane.getKey().number())
                        .int8(lane.getValue().kind().code)
                        .string(lane.getValue().finding()));
        memory.writeTo(out);
    }

    static StorageReport readFrom(FieldReader in) {
        return in.isAtEnd()
                ? new StorageReport(1, false, Map.of(), MemoryReport.UNKNOWN)
                : new StorageReport(
                        in.int32(),
                        in.bool(),
                        FieldPayloads.mapOf(in.list(StorageReport::readDamage)),
                        MemoryReport.readFrom(in));
    }

    private static Map.Entry<LaneId, ReplicaDamage> readDamage(FieldReader in) {
        return Map.entry(
                new LaneId(in.int32()),
                new ReplicaDamage(
                        in.oneOf("kind of damage", ReplicaDamage.Kind.values(), kind -> kind.code), in.string()));
    }
}
