/** Counts and timings of a broker's work, as plain numbers. All of it is safe to use from any thread. */
@NullMarked
package dev.weir.broker.stats;

import org.jspecify.annotations.NullMarked;
