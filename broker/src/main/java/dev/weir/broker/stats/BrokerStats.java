package dev.weir.broker.stats;

import dev.weir.broker.fetch.FetchStats;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.IntSupplier;

/** Everything that a broker counts. */
public record BrokerStats(
        RequestStats requests, IntSupplier connections, FetchStats fetches, TimedDisk disk, Path dataDirectory) {
    public Timings syncsOf(FileRole role) {
        return disk.syncsOf(role);
    }

    /** Blocks. */
    public long freeBytes() throws IOException {
        return disk.usableBytes(dataDirectory);
    }

    /** Blocks, for a look at every file. */
    public Map<FileRole, Long> bytesOnDisk() throws IOException {
        Map<FileRole, Long> bytes = new EnumMap<>(FileRole.class);
        for (FileRole role : FileRole.values()) {
            bytes.put(role, 0L);
        }
        // The directory itself may be a link, which a walk would not enter.
        Files.walkFileTree(dataDirectory.toRealPath(), new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                bytes.merge(FileRole.of(file), attributes.size(), Long::sum);
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException deletedOrNotOurs) {
                return FileVisitResult.CONTINUE;
            }
        });
        return bytes;
    }
}
