package dev.weir.log.disk;

import static dev.weir.log.Invariants.invariant;

import dev.weir.log.LaneId;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's directory on the local disk, locked against every other process for as long as it is open. */
public final class DataDirectory implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(DataDirectory.class);
    private static final String LOCK = "lock";
    private static final String NODE = "node";
    private static final String NODE_COPY = "node.copy";
    private static final String LANES = "lanes";

    /** Closing any channel of a file drops the whole process's lock on it, so a second opener must not get that far. */
    private static final Set<Path> OPEN_IN_THIS_PROCESS = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel lock;
    private volatile Identity identity;

    private DataDirectory(Path path, FileChannel lock, Identity identity) {
        this.path = path;
        this.lock = lock;
        this.identity = identity;
    }

    /** Opens the directory. A new one takes the given node id and a random cluster id. */
    public static DataDirectory open(Path directory, int nodeId) throws IOException {
        Disk disk = new LocalDisk();
        disk.createDirectories(directory);
        Path path = directory.toRealPath();
        return lock(path, path.resolve(LOCK), false, () -> readOrFound(disk, path, nodeId));
    }

    /** Opens one that exists, and may be read-only. Other processes may read it meanwhile, but no node can start on it. */
    public static DataDirectory openToRead(Path directory) throws IOException {
        Path path = directory.toRealPath();
        if (!hasIdentity(path)) {
            throw new IOException(path + " is no data directory, or has lost its file '" + NODE + "'");
        }
        // A copy may lack the lock file, and then no node is running on it.
        Path lockFile = Stream.of(LOCK, NODE, NODE_COPY)
                .map(path::resolve)
                .filter(Files::exists)
                .findFirst()
                .orElseThrow();
        return lock(path, lockFile, true, () -> readEither(new DryRunDisk(), path));
    }

    private static DataDirectory lock(Path path, Path lockFile, boolean shared, IdentitySource identity)
            throws IOException {
        if (!OPEN_IN_THIS_PROCESS.add(path)) {
            throw locked(path);
        }
        FileChannel lock = null;
        try {
            lock = shared
                    ? FileChannel.open(lockFile, StandardOpenOption.READ)
                    : FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock(0, Long.MAX_VALUE, shared) == null) {
                throw locked(path);
            }
            return new DataDirectory(path, lock, identity.get());
        } catch (IOException | RuntimeException failure) {
            if (lock != null) {
                lock.close();
            }
            OPEN_IN_THIS_PROCESS.remove(path);
            throw failure;
        }
    }

    private static IOException locked(Path path) {
        return new IOException("data directory " + path + " is locked by another running Weir");
    }

    private static boolean hasIdentity(Path path) {
        return Files.exists(path.resolve(NODE)) || Files.exists(path.resolve(NODE_COPY));
    }

    /** Nothing else says who the node is, so it is kept twice. */
    private static Identity readEither(Disk disk, Path path) throws IOException {
        try {
            return read(disk, path.resolve(NODE));
        } catch (DamagedFileException damage) {
            if (Files.notExists(path.resolve(NODE_COPY))) {
                throw damage;
            }
            return read(disk, path.resolve(NODE_COPY));
        }
    }

    /** What is wrong with the two files of the node's identity. The next start mends either from the other. */
    public List<IOException> identityProblems() {
        return Stream.of(NODE, NODE_COPY)
                .map(path::resolve)
                // A directory of format version 1 has no copy.
                .filter(file -> file.endsWith(NODE) || Files.exists(file))
                .flatMap(file -> Stream.ofNullable(problemWith(file, identity)))
                .toList();
    }

    private static @Nullable IOException problemWith(Path file, Identity identity) {
        try {
            return read(new DryRunDisk(), file).equals(identity) ? null : new IOException(file + " is out of date");
        } catch (IOException problem) {
            return problem;
        }
    }

    private static Identity read(Disk disk, Path file) throws IOException {
        if (Files.notExists(file)) {
            throw new DamagedFileException(file, 0, "the file is missing");
        }
        ByteBuffer body = SealedFile.read(disk, file, FileKind.NODE);
        return new Identity(new Uuid(body.getLong(), body.getLong()), body.getInt(), body.getLong(), body.get() != 0);
    }

    private static Identity readOrFound(Disk disk, Path path, int nodeId) throws IOException {
        if (hasIdentity(path)) {
            Identity identity = readEither(disk, path);
            IOException problem = problemWith(path.resolve(NODE), identity);
            if (problem != null) {
                LOG.warn("Repairing from {}: {}", NODE_COPY, problem.getMessage());
                write(disk, path.resolve(NODE), identity);
            }
            return identity;
        }
        if (Files.exists(path.resolve(LANES))) {
            throw new IOException("data directory " + path + " has lanes but has lost its file '" + NODE + "'");
        }
        return write(
                disk,
                path.resolve(NODE),
                new Identity(Uuid.randomUuid(), nodeId, Uuid.randomUuid().getLeastSignificantBits(), false));
    }

    private static Identity write(Disk disk, Path file, Identity identity) throws IOException {
        SealedFile.write(
                disk,
                file,
                FileKind.NODE,
                3 * Long.BYTES + Integer.BYTES + 1,
                body -> body.putLong(identity.cluster().getMostSignificantBits())
                        .putLong(identity.cluster().getLeastSignificantBits())
                        .putInt(identity.nodeId())
                        .putLong(identity.directoryId())
                        .put((byte) (identity.clustered() ? 1 : 0)));
        return identity;
    }

    /** Call it at every start, once the node has lanes or a cluster. It writes the identity's copy, unless that is sound. */
    public void markUsed() throws IOException {
        if (problemWith(path.resolve(NODE_COPY), identity) != null) {
            write(new LocalDisk(), path.resolve(NODE_COPY), identity);
        }
    }

    /** If so, a missing metadata lane is a loss. A directory of format version 1 shows it only by its other lanes. */
    public boolean hasBeenUsed() {
        return Files.exists(path.resolve(NODE_COPY)) || Files.exists(directoryOf(new LaneId(1)));
    }

    /** Durably makes it part of a cluster: its own, or another if it is empty. It can then never serve alone. */
    public void join(String clusterId) throws IOException {
        invariant(isEmpty() || clusterId.equals(clusterId()), "a data directory would change its cluster");
        identity = write(
                new LocalDisk(),
                path.resolve(NODE),
                new Identity(Uuid.fromString(clusterId), nodeId(), directoryId(), true));
    }

    public boolean isClustered() {
        return identity.clustered();
    }

    /** Whether it has never served or joined a cluster, so that its cluster id means nothing yet. */
    public boolean isEmpty() {
        return !isClustered() && !Files.exists(path.resolve(LANES));
    }

    /** Tells this directory from any other that has had its node id. Never 0. */
    public long directoryId() {
        return identity.directoryId();
    }

    public Path path() {
        return path;
    }

    public String clusterId() {
        return identity.cluster().toString();
    }

    public int nodeId() {
        return identity.nodeId();
    }

    public Path lockFile() {
        return path.resolve(LOCK);
    }

    public Path lanesDirectory() {
        return path.resolve(LANES);
    }

    public Path directoryOf(LaneId lane) {
        return lanesDirectory().resolve(Integer.toString(lane.number()));
    }

    @Override
    public void close() throws IOException {
        try {
            lock.close();
        } finally {
            OPEN_IN_THIS_PROCESS.remove(path);
        }
    }

    private interface IdentitySource {
        Identity get() throws IOException;
    }

    private record Identity(Uuid cluster, int nodeId, long directoryId, boolean clustered) {}
}
