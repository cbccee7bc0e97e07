/** Turns a source's positions into reports. All state belongs to the monitor's one thread, and all times to the source. */
@NullMarked
package dev.weir.lag.monitor;

import org.jspecify.annotations.NullMarked;
