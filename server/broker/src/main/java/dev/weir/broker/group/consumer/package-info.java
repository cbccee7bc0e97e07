/**
 * Groups that use the consumer protocol of KIP-848. The coordinator computes a target assignment, and each member moves
 * towards it through its own heartbeats: it gives up what it must lose, takes the group's epoch, and then gets what
 * others have let go of. A classic member takes the same steps, one with each join. Everything here belongs to the coordinator's loop.
 */
@NullMarked
package dev.weir.broker.group.consumer;

import org.jspecify.annotations.NullMarked;
