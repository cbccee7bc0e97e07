package dev.weir.lag;

import org.jspecify.annotations.Nullable;

/** One group in one partition. */
public record LagRow(
        String group,
        String topic,
        int partition,
        @Nullable Long committedOffset,
        @Nullable Long endOffset,
        LagSummary summary) {}
