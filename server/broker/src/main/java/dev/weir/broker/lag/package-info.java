/**
 * Lag from the broker's own indexes. All of it runs on the lag monitor's thread, which visits the loops only to copy
 * offsets and take snapshots, a few partitions at a time, and reads the files itself.
 */
@NullMarked
package dev.weir.broker.lag;

import org.jspecify.annotations.NullMarked;
