/**
 * Membership under Kafka's classic group protocol: members join, the broker picks a leader, the leader assigns.
 *
 * <p>A group is stored only at rest, stable or empty. A restart in the middle of a rebalance returns it to its last
 * stored generation, and its members join again. Everything here belongs to the coordinator lane's loop.
 */
@NullMarked
package dev.weir.broker.group.classic;

import org.jspecify.annotations.NullMarked;
