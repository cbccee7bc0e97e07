package dev.weir.broker.catalog;

import dev.weir.nodesettings.Endpoint;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node as clients are told to reach it.
 *
 * @param listeners its addresses beside the default one, by the name of their listener
 */
public record NodeIdentity(
        String clusterId,
        int nodeId,
        String host,
        int port,
        @Nullable String rack,
        Map<String, Endpoint> listeners) {
    public NodeIdentity(String clusterId, int nodeId, String host, int port, @Nullable String rack) {
        this(clusterId, nodeId, host, port, rack, Map.of());
    }

    /** For a client that came in on a listener of this name, at whichever node. */
    public Endpoint addressFor(String listener) {
        Endpoint address = listeners.get(listener);
        return address == null ? new Endpoint(host, port) : address;
    }

    public NodeIdentity inCluster(String id) {
        return new NodeIdentity(id, nodeId, host, port, rack, listeners);
    }
}
