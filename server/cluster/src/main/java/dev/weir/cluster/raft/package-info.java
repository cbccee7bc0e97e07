/**
 * One lane as a SOFAJRaft group: its journal files as the log, its checkpoints as the snapshots, and the peer network
 * as the transport. JRaft calls in on its own threads; all that touches a replica is passed to the lane's loop in order.
 */
@NullMarked
package dev.weir.cluster.raft;

import org.jspecify.annotations.NullMarked;
