package dev.weir.log.memory;

import dev.weir.log.LaneId;
import org.jspecify.annotations.Nullable;

/** Says how much heap a record of a lane's table takes, with all that is built from it. It must not throw. */
public interface RecordWeigher {
    /** Null for the node's own records, which are few and are never refused. */
    @Nullable
    Weight weigh(LaneId lane, byte[] key, byte[] value);

    /** A brief record goes again when its transaction ends. */
    record Weight(StateKind kind, long bytes, boolean isBrief) {}
}
