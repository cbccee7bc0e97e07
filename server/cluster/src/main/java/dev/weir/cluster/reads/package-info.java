/**
 * Fetches from followers. A follower serves under a short lease from its leader, and the leader acknowledges a delete only once
 * every lease holder has applied it or lost its lease. Leases exist only while some client's rack asks for them.
 */
@NullMarked
package dev.weir.cluster.reads;

import org.jspecify.annotations.NullMarked;
