/** The read-only view of metadata that every shard consults. Everything here is safe to use from any thread. */
@NullMarked
package dev.weir.broker.catalog;

import org.jspecify.annotations.NullMarked;
