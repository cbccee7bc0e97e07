/** The broker's threads: one event loop per core, and the pools for work that blocks. */
@NullMarked
package dev.weir.broker.shard;

import org.jspecify.annotations.NullMarked;
