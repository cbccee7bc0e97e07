/** The state of one partition: its offsets, segments, producers and leader epochs. Owned by its lane's loop. */
@NullMarked
package dev.weir.log.partition;

import org.jspecify.annotations.NullMarked;
