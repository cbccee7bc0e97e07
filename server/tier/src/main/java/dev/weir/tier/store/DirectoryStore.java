package dev.weir.tier.store;

import static java.util.Objects.requireNonNull;

import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.LocalDisk;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Objects as files, typically on a network file system. */
public final class DirectoryStore implements ObjectStore {
    private static final String UNFINISHED = ".partial";
    private static final int PIECE_BYTES = 256 * 1024;

    private final Disk disk = new LocalDisk();
    private final Path root;

    /** The directory is created now and never again: if it goes later, it is a mount that has gone. */
    public DirectoryStore(Path directory) throws IOException {
        root = directory.toAbsolutePath().normalize();
        try {
            disk.createDirectories(root);
        } catch (IOException failure) {
            throw new StoreException(StoreException.Reason.REFUSED, "cannot create " + root + ": " + failure, failure);
        }
    }

    @Override
    public void put(String key, Body body, BooleanSupplier cancelled) throws IOException {
        // Several nodes may put the same key at once.
        String attempt = "~" + Long.toHexString(ThreadLocalRandom.current().nextLong());
        Path unfinished = root.resolve(key + attempt + UNFINISHED);
        Path folder = requireNonNull(unfinished.getParent());
        try (InputStream in = body.open(0, body.size())) {
            requireRoot();
            disk.createDirectories(folder);
            try (DiskFile out = disk.openOrCreate(unfinished)) {
                byte[] piece = new byte[PIECE_BYTES];
                for (long done = 0, length; (length = in.readNBytes(piece, 0, piece.length)) > 0; done += length) {
                    if (cancelled.getAsBoolean()) {
                        throw new CancellationException();
                    }
                    out.write(ByteBuffer.wrap(piece, 0, (int) length), done);
                }
                out.sync();
                disk.rename(unfinished, root.resolve(key));
            } finally {
                disk.deleteIfExists(unfinished);
            }
            disk.syncDirectory(folder);
        } catch (IOException failure) {
            throw fault("write", key, failure);
        }
    }

    @Override
    public InputStream get(String key, long position, long length) throws IOException {
        try {
            return rangeOf(root.resolve(key), position, length);
        } catch (IOException failure) {
            throw readFault(key, failure);
        }
    }

    public static InputStream rangeOf(Path file, long position, long length) throws IOException {
        return new RangeStream(Channels.newInputStream(FileChannel.open(file).position(position)), length);
    }

    @Override
    public long sizeOf(String key) throws IOException {
        try {
            return Files.size(root.resolve(key));
        } catch (IOException failure) {
            throw readFault(key, failure);
        }
    }

    @Override
    public List<String> list(String folder) throws IOException {
        return filesIn(folder).stream().filter(key -> !key.endsWith(UNFINISHED)).toList();
    }

    private List<String> filesIn(String folder) throws IOException {
        requireRoot();
        try (Stream<Path> files = Files.list(root.resolve(folder))) {
            return files.filter(Files::isRegularFile)
                    .map(file -> folder + file.getFileName())
                    .toList();
        } catch (NoSuchFileException neverUsed) {
            return List.of();
        } catch (IOException failure) {
            throw fault("list", folder, failure);
        }
    }

    @Override
    public void delete(List<String> keys) throws IOException {
        requireRoot();
        for (String key : keys) {
            try {
                Files.deleteIfExists(root.resolve(key));
            } catch (IOException failure) {
                throw fault("delete", key, failure);
            }
        }
    }

    @Override
    public void abandonPuts(String folder, Predicate<String> keys) throws IOException {
        delete(filesIn(folder).stream()
                .filter(key -> key.endsWith(UNFINISHED)
                        && keys.test(key.replaceFirst("(~\\p{XDigit}+)?\\" + UNFINISHED + "$", "")))
                .toList());
    }

    private void requireRoot() throws StoreException {
        if (!Files.isDirectory(root)) {
            throw new StoreException(StoreException.Reason.DOWN, "the directory " + root + " is gone", null);
        }
    }

    private IOException readFault(String key, IOException failure) throws StoreException {
        requireRoot();
        return failure instanceof NoSuchFileException
                ? new MissingObjectException(urlOf(key))
                : fault("read", key, failure);
    }

    private StoreException fault(String verb, String key, IOException failure) {
        if (failure instanceof StoreException named) {
            return named;
        }
        boolean denied = failure instanceof AccessDeniedException;
        return new StoreException(
                denied ? StoreException.Reason.REFUSED : StoreException.Reason.DOWN,
                "cannot %s %s: %s".formatted(verb, urlOf(key), denied ? "no permission" : failure.getMessage()),
                failure);
    }

    @Override
    public String urlOf(String key) {
        return "file://" + root.resolve(key);
    }

    @Override
    public void close() {}

    private static final class RangeStream extends FilterInputStream {
        private long left;

        RangeStream(InputStream file, long length) {
            super(file);
            left = length;
        }

        @Override
        public int read() throws IOException {
            return left-- > 0 ? in.read() : -1;
        }

        @Override
        public int read(byte[] into, int from, int length) throws IOException {
            int count = left > 0 || length == 0 ? in.read(into, from, (int) Math.min(length, left)) : -1;
            left -= Math.max(0, count);
            return count;
        }
    }
}
