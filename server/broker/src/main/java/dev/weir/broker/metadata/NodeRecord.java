package dev.weir.broker.metadata;

import dev.weir.nodesettings.Endpoint;
import org.jspecify.annotations.Nullable;

/**
 * A member of a cluster.
 *
 * @param address where its peers reach it
 * @param directoryId of its data directory, or 0 until it has been seen with one
 * @param leaving whether its lanes are to move elsewhere, after which it is forgotten
 */
public record NodeRecord(
        int id,
        Endpoint address,
        long directoryId,
        @Nullable String rack,
        int shards,
        boolean leaving) {
    public static NodeRecord expected(int id, Endpoint address) {
        return new NodeRecord(id, address, 0, null, 0, false);
    }

    public boolean hasJoined() {
        return directoryId != 0;
    }

    /** Whether a node with this data directory is this member, or may become it. */
    public boolean admits(long directory) {
        return !hasJoined() || directoryId == directory;
    }
}
