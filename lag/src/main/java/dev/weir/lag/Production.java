package dev.weir.lag;

import org.jspecify.annotations.Nullable;

/**
 * What is written to one partition, whether or not anybody reads it.
 *
 * @param producedRecords the end offset, which outlasts restarts; null if there is an error
 * @param rate records a second; null until the partition has been watched for a second
 */
public record Production(
        String topic,
        int partition,
        @Nullable Long producedRecords,
        @Nullable Amount rate,
        @Nullable String error) {}
