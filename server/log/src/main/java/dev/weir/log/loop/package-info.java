/** The one thread that owns a piece of state, and the way to run blocking work beside it. */
@NullMarked
package dev.weir.log.loop;

import org.jspecify.annotations.NullMarked;
