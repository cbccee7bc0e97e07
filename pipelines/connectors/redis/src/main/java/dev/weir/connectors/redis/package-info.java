/** Internal: the components for Redis. The client loads when one of them is built. */
@NullMarked
package dev.weir.connectors.redis;

import org.jspecify.annotations.NullMarked;
