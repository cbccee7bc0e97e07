/** What each share group has finished of a partition. Only applied commands change it, on the lane's loop. */
@NullMarked
package dev.weir.log.share;

import org.jspecify.annotations.NullMarked;
