/**
 * A partition's bytes: segment files, their index, and the recent batches that are still gathered in memory.
 *
 * <p>Segments and the tail belong to their lane's loop. Searches, flushes and the file cache run on other threads and
 * see only immutable snapshots.
 */
@NullMarked
package dev.weir.log.segment;

import org.jspecify.annotations.NullMarked;
