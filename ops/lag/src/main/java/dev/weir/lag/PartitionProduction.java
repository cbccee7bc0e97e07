package dev.weir.lag;

import org.jspecify.annotations.Nullable;

/**
 * What is written to one partition, whether or not anybody reads it.
 *
 * @param producedRecords the end offset, which outlasts restarts; null if there is an error
 * @param rate records a second; null until the partition has been watched for a second
 */
public record PartitionProduction(
        String topic,
        int partition,
        @Nullable Long producedRecords,
        @Nullable FigureValue rate,
        @Nullable String error) {}
