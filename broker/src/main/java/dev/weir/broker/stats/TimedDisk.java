package dev.weir.broker.stats;

import static java.util.Objects.requireNonNull;

import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A disk that times its syncs. */
public final class TimedDisk implements Disk {
    private final Disk disk;
    private final LongSupplier nanoClock;
    private final Map<FileRole, Timings> syncs = new EnumMap<>(FileRole.class);

    public TimedDisk(Disk disk, LongSupplier nanoClock) {
        this.disk = disk;
        this.nanoClock = nanoClock;
        for (FileRole role : FileRole.values()) {
            syncs.put(role, new Timings());
        }
    }

    Timings syncsOf(FileRole role) {
        return requireNonNull(syncs.get(role));
    }

    @Override
    public DiskFile open(Path file) throws IOException {
        return new TimedFile(disk.open(file), syncsOf(FileRole.of(file)));
    }

    @Override
    public DiskFile openOrCreate(Path file) throws IOException {
        return new TimedFile(disk.openOrCreate(file), syncsOf(FileRole.of(file)));
    }

    @Override
    public Map<String, Long> list(Path directory) throws IOException {
        return disk.list(directory);
    }

    @Override
    public void createDirectories(Path directory) throws IOException {
        disk.createDirectories(directory);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        disk.rename(from, to);
    }

    @Override
    public void deleteIfExists(Path file) throws IOException {
        disk.deleteIfExists(file);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        long beganNanos = nanoClock.getAsLong();
        disk.syncDirectory(directory);
        syncsOf(FileRole.OTHER).add(nanoClock.getAsLong() - beganNanos);
    }

    @Override
    public long usableBytes(Path directory) throws IOException {
        return disk.usableBytes(directory);
    }

    private final class TimedFile implements DiskFile {
        private final DiskFile file;
        private final Timings timings;

        TimedFile(DiskFile file, Timings timings) {
            this.file = file;
            this.timings = timings;
        }

        @Override
        public void sync() throws IOException {
            long beganNanos = nanoClock.getAsLong();
            file.sync();
            timings.add(nanoClock.getAsLong() - beganNanos);
        }

        @Override
        public void read(ByteBuffer into, long position) throws IOException {
            file.read(into, position);
        }

        @Override
        public void write(ByteBuffer bytes, long position) throws IOException {
            file.write(bytes, position);
        }

        @Override
        public long size() throws IOException {
            return file.size();
        }

        @Override
        public void truncate(long size) throws IOException {
            file.truncate(size);
        }

        @Override
        public @Nullable FileChannel prepareToSend(long position, int length) throws IOException {
            return file.prepareToSend(position, length);
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
