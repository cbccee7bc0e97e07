package dev.weir.broker.stats;

import static java.util.Objects.requireNonNull;

import dev.weir.log.disk.ByteRange;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.loop.BackgroundExecutor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A disk that times its syncs, and knows how long its callers have been waiting. */
public final class TimedDisk implements Disk {
    private final Disk disk;
    private final LongSupplier nanoClock;
    private final Map<FileRole, LatencyHistogram> syncs = new EnumMap<>(FileRole.class);

    private final Map<Thread, Long> waitingSinceNanos = new ConcurrentHashMap<>();

    public TimedDisk(Disk disk, LongSupplier nanoClock) {
        this.disk = disk;
        this.nanoClock = nanoClock;
        for (FileRole role : FileRole.values()) {
            syncs.put(role, new LatencyHistogram());
        }
    }

    LatencyHistogram syncsOf(FileRole role) {
        return requireNonNull(syncs.get(role));
    }

    /** Of the calls that are under way. It leaves out the syncs of all but journals, which may have much to write. */
    public long longestWaitNanos() {
        long nowNanos = nanoClock.getAsLong();
        return waitingSinceNanos.values().stream()
                .mapToLong(since -> nowNanos - since)
                .max()
                .orElse(0);
    }

    private <T> T timeCall(DiskCall<T> call) throws IOException {
        waitingSinceNanos.put(Thread.currentThread(), nanoClock.getAsLong());
        try {
            return call.run();
        } finally {
            waitingSinceNanos.remove(Thread.currentThread());
        }
    }

    private void watchJob(BackgroundExecutor.Job job) throws IOException {
        timeCall(() -> {
            job.run();
            return true;
        });
    }

    private interface DiskCall<T> {
        T run() throws IOException;
    }

    @Override
    public DiskFile open(Path file) throws IOException {
        return new TimedFile(timeCall(() -> disk.open(file)), FileRole.of(file));
    }

    @Override
    public DiskFile openOrCreate(Path file) throws IOException {
        return new TimedFile(timeCall(() -> disk.openOrCreate(file)), FileRole.of(file));
    }

    @Override
    public boolean exists(Path file) {
        return disk.exists(file);
    }

    @Override
    public void readAhead(Path file, List<ByteRange> ranges) {
        disk.readAhead(file, ranges);
    }

    @Override
    public void punchHoles(Path file, List<ByteRange> ranges) throws IOException {
        disk.punchHoles(file, ranges);
    }

    @Override
    public void link(Path existing, Path name) throws IOException {
        disk.link(existing, name);
    }

    @Override
    public boolean hasOtherName(Path file) throws IOException {
        return disk.hasOtherName(file);
    }

    @Override
    public void extend(Path file, long size) throws IOException {
        disk.extend(file, size);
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
        private final FileRole role;

        TimedFile(DiskFile file, FileRole role) {
            this.file = file;
            this.role = role;
        }

        @Override
        public void sync() throws IOException {
            long beganNanos = nanoClock.getAsLong();
            if (role == FileRole.JOURNAL) {
                watchJob(file::sync);
            } else {
                file.sync();
            }
            syncsOf(role).add(nanoClock.getAsLong() - beganNanos);
        }

        @Override
        public void read(ByteBuffer into, long position) throws IOException {
            watchJob(() -> file.read(into, position));
        }

        @Override
        public void write(ByteBuffer bytes, long position) throws IOException {
            watchJob(() -> file.write(bytes, position));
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
