package dev.weir.log.batch;

/**
 * What a topic demands of a batch.
 *
 * @param earliestTimestamp with {@code latestTimestamp}, the inclusive range that a record's own timestamp may take
 */
public record BatchRules(
        int maxBytes, boolean requiresKeys, boolean allowsZstd, long earliestTimestamp, long latestTimestamp) {}
