package dev.weir.broker.stats;

import dev.weir.broker.fetch.FetchStats;
import dev.weir.log.lane.DamageCounts;
import java.io.IOException;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/** Everything that a broker counts. */
public record BrokerStats(
        RequestStats requests,
        IntSupplier connections,
        FetchStats fetches,
        TimedDisk disk,
        DiskUsage usage,
        DamageCounts damage,
        LongSupplier bufferBytes) {
    public LatencyHistogram syncsOf(FileRole role) {
        return disk.syncsOf(role);
    }

    /** Blocks. */
    public long freeBytes() throws IOException {
        return disk.usableBytes(usage.directory());
    }
}
