package dev.weir.cluster.raft;

import dev.weir.log.LaneId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;

/**
 * Where a node keeps its replicas: JRaft's groups on its disk, or the simulator's model of them. The calls block, and only
 * one at a time is made for each lane.
 */
public interface ReplicaStore {
    /** Makes this node the first member of the metadata's lane, once that is opened. */
    void foundMetadata() throws IOException;

    /** Call it once, before any lane is opened. It finishes any removal that a crash cut short. */
    Contents recover() throws IOException;

    /** A lane without files is either founded, or begins as an empty member. */
    Replica open(LaneId lane, boolean founds, Replica.Listener listener) throws IOException;

    /** For a lane whose other members are lost for good. This one goes on alone. */
    Replica openAlone(LaneId lane, ForcedTerm term, Replica.Listener listener) throws IOException;

    /** It does nothing unless the lane is open. */
    void close(LaneId lane);

    void remove(LaneId lane) throws IOException;

    /** Keeps a damaged replica's files out of the way of a new one, and returns where. */
    Path setAside(LaneId lane) throws IOException;

    void discardSetAside(LaneId lane) throws IOException;

    /** The lanes that have files, and those that have files set aside. */
    record Contents(Set<LaneId> stored, Set<LaneId> setAside) {}
}
