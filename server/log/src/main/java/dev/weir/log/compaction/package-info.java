/**
 * Decides what compaction removes from a partition, and writes the segments that remain.
 *
 * <p>A pass is planned on the partition's loop and then runs on one background thread at a time, over snapshots. It
 * changes nothing itself: each of its steps takes effect as a command.
 */
@NullMarked
package dev.weir.log.compaction;

import org.jspecify.annotations.NullMarked;
