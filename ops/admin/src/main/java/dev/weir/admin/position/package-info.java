/** Partitions, offsets and times, as users name them. */
@NullMarked
package dev.weir.admin.position;

import org.jspecify.annotations.NullMarked;
