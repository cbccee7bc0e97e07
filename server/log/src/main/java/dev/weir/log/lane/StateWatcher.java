package dev.weir.log.lane;

import dev.weir.log.partition.PartitionLog;
import org.jspecify.annotations.Nullable;

/** Hears of what a command does to the size of a lane's state, and has no say in it. */
interface StateWatcher {
    StateWatcher NONE = new StateWatcher() {};

    default void recordChanged(byte[] key, byte @Nullable [] before, byte @Nullable [] after) {}

    /** Comes before the change. */
    default void partitionChanging(PartitionLog partition) {}

    /** Comes before the partition is emptied. */
    default void partitionDropped(PartitionLog partition) {}
}
