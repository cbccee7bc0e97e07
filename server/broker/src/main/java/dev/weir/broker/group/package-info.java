/**
 * Groups of every kind: their offsets, the APIs that they share, and the coordinator that holds the groups of one lane.
 * Each {@link dev.weir.broker.group.GroupKind} has a package of its own below this one, which this one does not know.
 *
 * <p>A handler runs on the connection's shard and passes the request to the loop of the group's lane. A coordinator
 * and its groups belong to that loop.
 *
 * <p>There a {@link dev.weir.broker.group.GroupOperation} reads the group and returns records and a reply. Once the
 * records are durable the coordinator replays them, as it does at a start, and then replies. So a refused write leaves
 * nothing to undo. Writes overlap: an operation that depends on one in flight asks to be retried, and holds no new one back.
 */
@NullMarked
package dev.weir.broker.group;

import org.jspecify.annotations.NullMarked;
