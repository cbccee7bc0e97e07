package dev.weir.log.disk;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The machine's own file system. */
public final class LocalDisk implements Disk {
    private static final boolean IS_UNIX = File.separatorChar == '/';

    private final Map<Path, FileStore> stores = new ConcurrentHashMap<>();

    @Override
    public DiskFile open(Path file) throws IOException {
        return new LocalFile(file, FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE));
    }

    @Override
    public DiskFile openOrCreate(Path file) throws IOException {
        return new LocalFile(
                file,
                FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.CREATE));
    }

    @Override
    public boolean exists(Path file) {
        return file.toFile().exists();
    }

    @Override
    public void readAhead(Path file, List<ByteRange> ranges) {
        try {
            LinuxFiles.readAhead(file, ranges);
        } catch (IOException failure) {
            // It is a hint, and the read will report whatever matters.
        }
    }

    @Override
    public void punchHoles(Path file, List<ByteRange> ranges) throws IOException {
        LinuxFiles.punchHoles(file, ranges);
    }

    @Override
    public void link(Path existing, Path name) throws IOException {
        // A shared file would be slow to read without them, and to give back its space.
        LinuxFiles.requireAvailable();
        Files.createLink(name, existing);
    }

    @Override
    public boolean hasOtherName(Path file) throws IOException {
        return IS_UNIX && (Integer) Files.getAttribute(file, "unix:nlink") > 1;
    }

    @Override
    public void extend(Path file, long size) throws IOException {
        if (Files.size(file) < size) {
            try (RandomAccessFile opened = new RandomAccessFile(file.toFile(), "rw")) {
                opened.setLength(size);
            }
        }
    }

    @Override
    public Map<String, Long> list(Path directory) throws IOException {
        Map<String, Long> sizes = new HashMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
            for (Path file : files) {
                sizes.put(file.getFileName().toString(), Files.size(file));
            }
        }
        return sizes;
    }

    @Override
    public void createDirectories(Path directory) throws IOException {
        Path parent = directory.toAbsolutePath().getParent();
        if (parent != null && !Files.isDirectory(directory)) {
            createDirectories(parent);
            Files.createDirectories(directory);
            syncDirectory(parent);
        }
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void deleteIfExists(Path file) throws IOException {
        Files.deleteIfExists(file);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        if (IS_UNIX) {
            try (FileChannel channel = FileChannel.open(directory, StandardOpenOption.READ)) {
                LocalFile.force(directory, channel, true);
            }
        }
    }

    @Override
    public long usableBytes(Path directory) throws IOException {
        // Finding the store reads the mount table, so do that once.
        FileStore store = stores.get(directory);
        if (store == null) {
            store = Files.getFileStore(directory);
            stores.put(directory, store);
        }
        return store.getUsableSpace();
    }
}
