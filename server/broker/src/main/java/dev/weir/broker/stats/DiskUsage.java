package dev.weir.broker.stats;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.LongSupplier;

/** The size of a data directory. Finding it takes a look at every file, so the more there are, the longer an answer is kept. */
public final class DiskUsage {
    private static final long KEPT_NANOS_PER_FILE = 1_000_000;

    private final Path directory;
    private final LongSupplier nanoClock;
    private Map<FileRole, Long> bytes = Map.of();
    private long lookedAtNanos;
    private long files;

    public DiskUsage(Path directory, LongSupplier nanoClock) {
        this.directory = directory;
        this.nanoClock = nanoClock;
    }

    Path directory() {
        return directory;
    }

    /** Blocks. */
    public synchronized Map<FileRole, Long> bytes() throws IOException {
        long nowNanos = nanoClock.getAsLong();
        if (bytes.isEmpty() || nowNanos - lookedAtNanos >= files * KEPT_NANOS_PER_FILE) {
            SizeVisitor tally = new SizeVisitor();
            // The directory itself may be a link, which a walk would not enter.
            Files.walkFileTree(directory.toRealPath(), tally);
            bytes = Collections.unmodifiableMap(tally.bytes);
            files = tally.files;
            lookedAtNanos = nowNanos;
        }
        return bytes;
    }

    private static final class SizeVisitor extends SimpleFileVisitor<Path> {
        final Map<FileRole, Long> bytes = new EnumMap<>(FileRole.class);
        long files;

        SizeVisitor() {
            for (FileRole role : FileRole.values()) {
                bytes.put(role, 0L);
            }
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            bytes.merge(FileRole.of(file), attributes.size(), Long::sum);
            files++;
            return FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFileFailed(Path file, IOException deletedOrNotOurs) {
            return FileVisitResult.CONTINUE;
        }
    }
}
