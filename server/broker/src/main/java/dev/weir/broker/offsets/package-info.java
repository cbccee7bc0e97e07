/** The APIs that ask about, or move, the ends of a partition. */
@NullMarked
package dev.weir.broker.offsets;

import org.jspecify.annotations.NullMarked;
