package dev.weir.log.disk;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the local disk and drops every change, so that recovery can be tried on files that must stay as they are. */
public final class DryRunDisk implements Disk {
    private final Disk local = new LocalDisk();

    @Override
    public DiskFile open(Path file) throws IOException {
        return new ReadOnlyFile(new LocalFile(file, FileChannel.open(file, StandardOpenOption.READ)));
    }

    @Override
    public DiskFile openOrCreate(Path file) throws IOException {
        return Files.exists(file) ? open(file) : new ReadOnlyFile(null);
    }

    @Override
    public boolean exists(Path file) {
        return local.exists(file);
    }

    @Override
    public void punchHoles(Path file, List<ByteRange> ranges) {}

    @Override
    public void link(Path existing, Path name) {}

    @Override
    public boolean hasOtherName(Path file) throws IOException {
        return local.hasOtherName(file);
    }

    @Override
    public void extend(Path file, long size) {}

    @Override
    public Map<String, Long> list(Path directory) throws IOException {
        // Recovery would have created it.
        return Files.notExists(directory) ? new HashMap<>() : local.list(directory);
    }

    @Override
    public void createDirectories(Path directory) {}

    @Override
    public void rename(Path from, Path to) {}

    @Override
    public void deleteIfExists(Path file) {}

    @Override
    public void syncDirectory(Path directory) {}

    @Override
    public long usableBytes(Path directory) {
        return Long.MAX_VALUE;
    }

    /** @param file null for one that would have been created */
    private record ReadOnlyFile(@Nullable DiskFile file) implements DiskFile {
        @Override
        public void read(ByteBuffer into, long position) throws IOException {
            if (file != null) {
                file.read(into, position);
            }
        }

        @Override
        public void write(ByteBuffer bytes, long position) {
            bytes.position(bytes.limit());
        }

        @Override
        public long size() throws IOException {
            return file == null ? 0 : file.size();
        }

        @Override
        public void truncate(long size) {}

        @Override
        public void sync() {}

        @Override
        public @Nullable FileChannel prepareToSend(long position, int length) {
            return null;
        }

        @Override
        public void close() throws IOException {
            if (file != null) {
                file.close();
            }
        }
    }
}
