/** How the coordinator of a share group reaches the group's state in its partitions. It assumes no order of delivery. */
@NullMarked
package dev.weir.broker.share.link;

import org.jspecify.annotations.NullMarked;
