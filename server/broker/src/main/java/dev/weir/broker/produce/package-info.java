/** Produce: batches are checked on the connection's shard, and appended on their lane's. */
@NullMarked
package dev.weir.broker.produce;

import org.jspecify.annotations.NullMarked;
