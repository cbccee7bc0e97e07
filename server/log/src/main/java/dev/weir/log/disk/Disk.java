package dev.weir.log.disk;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A file system. Creating, renaming and deleting a file survive power loss only once its directory is synced.
 * Safe to use from any thread.
 */
public interface Disk {
    /** Throws {@link java.nio.file.NoSuchFileException} if there is no such file. */
    DiskFile open(Path file) throws IOException;

    DiskFile openOrCreate(Path file) throws IOException;

    boolean exists(Path file);

    /** A hint that these parts will be read soon, so that the disk can fetch them all at once. */
    default void readAhead(Path file, List<ByteRange> ranges) {}

    /** Gives back the space of these parts, which then read as zeros. */
    void punchHoles(Path file, List<ByteRange> ranges) throws IOException;

    /** Gives a file a second name, so that it can be shared. */
    void link(Path existing, Path name) throws IOException;

    boolean hasOtherName(Path file) throws IOException;

    /** Makes a file at least this long, with a hole that takes no space. It needs a sync, as a write does. */
    void extend(Path file, long size) throws IOException;

    /** The name and size of each file in the directory. */
    Map<String, Long> list(Path directory) throws IOException;

    /** Creates the directory and any missing parents, durably. */
    void createDirectories(Path directory) throws IOException;

    /** Atomically, replacing any file of the new name. */
    void rename(Path from, Path to) throws IOException;

    void deleteIfExists(Path file) throws IOException;

    /** Throws {@link java.io.SyncFailedException} on failure. */
    void syncDirectory(Path directory) throws IOException;

    long usableBytes(Path directory) throws IOException;

    default ByteBuffer readAll(Path file) throws IOException {
        try (DiskFile in = open(file)) {
            ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(in.size()));
            in.read(bytes, 0);
            return bytes.flip();
        }
    }

    /** After a crash the file is either as it was or wholly new. */
    default void writeAtomically(Path file, ByteBuffer bytes) throws IOException {
        Path unfinished = file.resolveSibling(file.getFileName() + ".tmp");
        try (DiskFile out = openOrCreate(unfinished)) {
            out.truncate(0);
            out.write(bytes, 0);
            out.sync();
        } catch (IOException failure) {
            deleteIfExists(unfinished);
            throw failure;
        }
        rename(unfinished, file);
        syncDirectory(requireNonNull(file.getParent()));
    }
}
