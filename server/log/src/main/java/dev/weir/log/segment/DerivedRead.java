package dev.weir.log.segment;

import dev.weir.log.batch.BatchHeader;
import org.jspecify.annotations.Nullable;

/** Records that are in no segment, and are encoded when they are read. Valid only during the loop task that obtained it. */
public non-sealed interface DerivedRead extends SegmentRead {
    /** Null if the first record does not fit. With {@code atLeastOne} it is taken whatever its size. */
    @Nullable
    BatchHeader firstBatch(int maxBytes, boolean atLeastOne);
}
