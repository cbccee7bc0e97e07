package dev.weir.bench.report;

import java.util.List;

/**
 * The columns of a workload.
 *
 * @param sides the subject, then its baseline if it has one
 */
public record ColumnPair(String workload, List<String> sides) {}
