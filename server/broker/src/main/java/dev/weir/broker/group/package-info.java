/**
 * Consumer groups: their APIs, their committed offsets, and the coordinator that holds the groups of one lane.
 *
 * <p>A handler runs on the connection's shard and passes the request to the loop of the group's lane. A coordinator
 * and its groups belong to that loop.
 */
@NullMarked
package dev.weir.broker.group;

import org.jspecify.annotations.NullMarked;
