/** The one budget for the heap that clients can fill with state. */
@NullMarked
package dev.weir.log.memory;

import org.jspecify.annotations.NullMarked;
