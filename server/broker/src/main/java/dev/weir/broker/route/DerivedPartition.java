package dev.weir.broker.route;

import dev.weir.log.batch.TimedOffset;
import dev.weir.log.partition.ReadablePartition;
import java.util.Optional;

/** A partition that stores nothing, because its records are made from other state of its lane. */
public interface DerivedPartition extends ReadablePartition {
    Optional<TimedOffset> firstAtOrAfter(long timestamp);

    /** The first record that has the largest timestamp. */
    Optional<TimedOffset> newest();
}
