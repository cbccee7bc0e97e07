/** How old a stored time is, on a clock that may have been wrong. Everything here is immutable. */
@NullMarked
package dev.weir.log.time;

import org.jspecify.annotations.NullMarked;
