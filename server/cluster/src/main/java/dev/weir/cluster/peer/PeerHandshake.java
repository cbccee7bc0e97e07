package dev.weir.cluster.peer;

import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * What a node says first on each connection.
 *
 * @param clusterId empty while its data directory is
 * @param run tells its process from any other that has had its id
 * @param callee the node that it means to reach
 * @param peers its list of peers, in a form that compares
 * @param lost the data directories that a recovery has given up, as far as it knows
 */
public record PeerHandshake(
        String clusterId, int node, long directoryId, long run, int callee, String peers, List<Long> lost) {
    PeerPayload encode() {
        return FieldPayloads.write(out -> out.string(clusterId)
                .int32(node)
                .int64(directoryId)
                .int64(run)
                .int32(callee)
                .string(peers)
                .list(lost, FieldWriter::int64));
    }

    static PeerHandshake decode(ByteBuffer body) {
        FieldReader in = FieldPayloads.read(body);
        return new PeerHandshake(
                in.string(),
                in.int32(),
                in.int64(),
                in.int64(),
                in.int32(),
                in.string(),
                in.isAtEnd() ? List.of() : in.list(FieldReader::int64));
    }
}
