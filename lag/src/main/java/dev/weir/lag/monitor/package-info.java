/** Turns a source's positions into reports. All state belongs to the monitor's one thread, and none reads a clock. */
@NullMarked
package dev.weir.lag.monitor;

import org.jspecify.annotations.NullMarked;
