/**
 * Internal: the Kinesis input and output.
 *
 * <p>The input's own thread holds the leases, and a few fetching threads step its {@code ShardReader}s. What to claim is
 * decided by {@code LeasePlan}, a pure function of the stream's shards and the table's rows.
 */
@NullMarked
package dev.weir.connectors.kinesis;

import org.jspecify.annotations.NullMarked;
