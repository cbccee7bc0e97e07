package dev.weir.broker.metadata;

import dev.weir.log.LaneId;
import java.util.List;

/** What a lane is for, and where its replicas are. */
record LaneRecord(LaneId id, Role role, int replicationFactor, List<Integer> replicaNodeIds) {
    enum Role {
        METADATA(0),
        COORDINATOR(1),
        DATA(2);

        final byte code;

        Role(int code) {
            this.code = (byte) code;
        }
    }
}
