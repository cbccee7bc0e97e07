/** The APIs that ask about, or move, the ends of a partition, and the retention that moves its start unasked. */
@NullMarked
package dev.weir.broker.offsets;

import org.jspecify.annotations.NullMarked;
