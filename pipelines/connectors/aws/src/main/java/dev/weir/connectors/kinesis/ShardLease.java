package dev.weir.connectors.kinesis;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One row of the table.
 *
 * @param key the shard as the row spells it
 * @param startMillis where to start while there is no checkpoint: a time, or 0 for the oldest record. Null in a row that Benthos wrote last.
 * @param wantedBy an instance that has asked the owner for the shard
 * @param finished the first sequence number of the shard that was read to its end, or {@code true} from an earlier release
 */
record ShardLease(
        String key,
        @Nullable String owner,
        Instant expiry,
        Mark mark,
        @Nullable Long startMillis,
        @Nullable String wantedBy,
        @Nullable String finished) {

    /**
     * A checkpoint.
     *
     * @param sequence everything up to this record is acknowledged
     * @param beyond what is acknowledged after it, in {@link ShardProgress}'s form
     */
    record Mark(@Nullable String sequence, String beyond) {}

    String shard() {
        return ShardInfo.idOf(key);
    }

    /** Whether its checkpoint is of a stream that was deleted, and made again under the same name. */
    boolean predates(ShardInfo listed) {
        return mark.sequence() != null && listed.startsAfter(mark.sequence());
    }

    /** A row that does not say which stream it is of has no record to repeat, so reading its shard again is safe. */
    boolean hasFinished(ShardInfo listed) {
        return listed.firstSequence().equals(finished)
                || ("true".equals(finished) && mark.sequence() != null && !predates(listed));
    }
}
