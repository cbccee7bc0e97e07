package dev.weir.broker.stats;

import dev.weir.broker.fetch.FetchStats;
import java.io.IOException;
import java.util.function.IntSupplier;

/** Everything that a broker counts. */
public record BrokerStats(
        RequestStats requests, IntSupplier connections, FetchStats fetches, TimedDisk disk, DiskUsage usage) {
    public LatencyHistogram syncsOf(FileRole role) {
        return disk.syncsOf(role);
    }

    /** Blocks. */
    public long freeBytes() throws IOException {
        return disk.usableBytes(usage.directory());
    }
}
