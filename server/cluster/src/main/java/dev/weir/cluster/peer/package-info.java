/**
 * Calls between the nodes of a cluster, over connections that each node keeps to each other one. It knows nothing of
 * what the calls mean, and reaches sockets and the clock only through a {@code PeerTransport}. Safe to use from any thread.
 */
@NullMarked
package dev.weir.cluster.peer;

import org.jspecify.annotations.NullMarked;
