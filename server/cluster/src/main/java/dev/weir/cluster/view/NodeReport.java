package dev.weir.cluster.view;

import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoters;
import dev.weir.nodesettings.Endpoint;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a node tells every other, twice a second and whenever it changes. Its size follows lanes, not partitions.
 *
 * @param metadataIndex how far its copy of the metadata has come
 * @param members the directory id of each member, by node id, as that copy has them
 */
public record NodeReport(
        NodeIdentity identity,
        Endpoint peerAddress,
        long directoryId,
        int shards,
        Phase phase,
        long metadataIndex,
        Map<Integer, Long> members,
        List<ReplicaStatus> replicas,
        StorageReport storage) {
    /** The order gives the codes on the wire. */
    public enum Phase {
        STARTING,
        UP,
        STOPPING
    }

    public int node() {
        return identity.nodeId();
    }

    public @Nullable ReplicaStatus replica(LaneId lane) {
        return replicas.stream()
                .filter(replica -> replica.lane().equals(lane))
                .findAny()
                .orElse(null);
    }

    @SuppressWarnings("EnumOrdinal")
    void writeTo(FieldWriter out) {
        out.string(identity.clusterId())
                .int32(node())
                .string(identity.host())
                .int32(identity.port())
                .nullableString(identity.rack());
        out.list(
                identity.listeners().entrySet(),
                (to, listener) ->
                        to.string(listener.getKey()).string(listener.getValue().toString()));
        out.string(peerAddress.toString())
                .int64(directoryId)
                .int32(shards)
                .int32(phase.ordinal())
                .int64(metadataIndex);
        out.list(members.entrySet(), (to, member) -> to.int32(member.getKey()).int64(member.getValue()));
        out.list(replicas, NodeReport::write);
        storage.writeTo(out);
    }

    @SuppressWarnings("EnumOrdinal")
    static NodeReport readFrom(FieldReader in) {
        return new NodeReport(
                new NodeIdentity(
                        in.string(),
                        in.int32(),
                        in.string(),
                        in.int32(),
                        in.nullableString(),
                        FieldPayloads.mapOf(in.list(from -> Map.entry(from.string(), Endpoint.parse(from.string()))))),
                Endpoint.parse(in.string()),
                in.int64(),
                in.int32(),
                Phase.values()[in.int32()],
                in.int64(),
                FieldPayloads.mapOf(in.list(from -> Map.entry(from.int32(), from.int64()))),
                in.list(NodeReport::readReplica),
                StorageReport.readFrom(in));
    }

    private static void write(FieldWriter out, ReplicaStatus replica) {
        out.int32(replica.lane().number())
                .int32(replica.token())
                .int32(replica.term())
                .int8(FieldPayloads.flag(replica.leads()));
        out.bytes(FieldPayloads.bytesOf(replica.members().encodedBytes(), replica.members()::writeTo));
        out.list(replica.inSync(), FieldWriter::int32).int8(FieldPayloads.flag(replica.isSettled()));
        out.int8(FieldPayloads.flag(replica.hasRoom()))
                .int64(replica.copiedBytes())
                .int64(replica.wantedBytes());
    }

    private static ReplicaStatus readReplica(FieldReader in) {
        return new ReplicaStatus(
                new LaneId(in.int32()),
                in.int32(),
                in.int32(),
                in.int8() != 0,
                RaftVoters.readFrom(ByteBuffer.wrap(in.bytes())),
                in.list(FieldReader::int32),
                in.int8() != 0,
                in.int8() != 0,
                in.int64(),
                in.int64());
    }
}
