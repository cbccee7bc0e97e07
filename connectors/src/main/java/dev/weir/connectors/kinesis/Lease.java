package dev.weir.connectors.kinesis;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One row of the table.
 *
 * @param startMillis where to start while there is no checkpoint: a time, or 0 for the oldest record. Null in a row that Benthos wrote last.
 * @param wantedBy an instance that has asked the owner for the shard
 */
record Lease(
        String shard,
        @Nullable String owner,
        Instant expiry,
        Mark mark,
        @Nullable Long startMillis,
        @Nullable String wantedBy,
        boolean finished) {

    /**
     * A checkpoint.
     *
     * @param sequence everything up to this record is acknowledged
     * @param beyond what is acknowledged after it, in {@link ShardProgress}'s form
     */
    record Mark(@Nullable String sequence, String beyond) {}
}
