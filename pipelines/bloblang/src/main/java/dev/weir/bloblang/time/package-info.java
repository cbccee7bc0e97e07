/** Internal: timestamps, durations and their layouts, as Go has them. */
@NullMarked
package dev.weir.bloblang.time;

import org.jspecify.annotations.NullMarked;
