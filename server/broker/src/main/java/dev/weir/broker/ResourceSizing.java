package dev.weir.broker;

import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.Settings;
import io.netty.buffer.PooledByteBufAllocator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Shares out the process's memory and file descriptors. Direct memory is by default as large as the heap. */
record ResourceSizing(int shards, long memoryBytes) {
    private static final int MIB = 1024 * 1024;
    private static final int MAX_OPEN_SEGMENT_FILES = 16_384;
    private static final int BYTES_PER_CONNECTION = 40 * 1024;
    private static final int ASSUMED_DESCRIPTOR_LIMIT = 4096;

    static ResourceSizing of(Settings settings) {
        int shards = settings.get(NodeSettings.SHARDS);
        Runtime runtime = Runtime.getRuntime();
        return new ResourceSizing(shards > 0 ? shards : runtime.availableProcessors(), runtime.maxMemory());
    }

    /** A busy lane holds up to five times this. */
    int gatherBytes() {
        return (int) Math.max(MIB, Math.min(8 * MIB, memoryBytes / 16 / shards));
    }

    /** For the keys of the one compaction that each lane runs at a time. Held only while it runs. */
    int compactionKeyBytes(int lanes) {
        return (int) Math.max(MIB, Math.min(128 * MIB, memoryBytes / 8 / lanes));
    }

    long requestBytesPerShard() {
        return Math.max(4 * MIB, Math.min(64 * MIB, memoryBytes / 8 / shards));
    }

    /** Each shard may overdraw its budget by one request, which is held twice while its buffer grows. */
    int maxRequestBytes(Settings settings) {
        int most = settings.get(NodeSettings.KAFKA_REQUEST_MAX_BYTES);
        return settings.isSet(NodeSettings.KAFKA_REQUEST_MAX_BYTES) ? most : (int) Math.min(most, memoryBytes / 8);
    }

    /** A connection may hold a read buffer and a small request beyond any budget. */
    int maxConnections() {
        return (int) Math.min(descriptorLimit() * 2 / 5, memoryBytes / BYTES_PER_CONNECTION);
    }

    long responseBytes() {
        return memoryBytes / 8;
    }

    PooledByteBufAllocator newAllocator() {
        return new PooledByteBufAllocator(
                true,
                0,
                shards,
                PooledByteBufAllocator.defaultPageSize(),
                PooledByteBufAllocator.defaultMaxOrder(),
                PooledByteBufAllocator.defaultSmallCacheSize(),
                PooledByteBufAllocator.defaultNormalCacheSize(),
                false);
    }

    /** Half the descriptors are left for connections, journals and the rest. */
    static int openSegmentFiles() {
        return (int) Math.min(MAX_OPEN_SEGMENT_FILES, descriptorLimit() / 2);
    }

    private static long descriptorLimit() {
        // The management API knows this too, but loading it would slow every start.
        try (Stream<String> limits = Files.lines(Path.of("/proc/self/limits"))) {
            String label = "Max open files";
            return limits.filter(line -> line.startsWith(label))
                    .mapToLong(line -> Long.parseLong(
                            line.substring(label.length()).strip().split(" ", 2)[0]))
                    .findFirst()
                    .orElse(ASSUMED_DESCRIPTOR_LIMIT);
        } catch (IOException | NumberFormatException unknown) {
            return ASSUMED_DESCRIPTOR_LIMIT;
        }
    }
}
