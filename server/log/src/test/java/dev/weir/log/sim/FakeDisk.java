package dev.weir.log.sim;

import dev.weir.log.disk.ByteRange;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * A disk in memory that is as unkind as a real one may be. On power loss each unsynced sector keeps any one of the
 * contents that it has had, a file keeps any one of the lengths that it has had, and each unsynced change to a
 * directory survives or not by itself.
 */
public final class FakeDisk implements Disk {
    private static final int SECTOR_BYTES = 512;

    private final Map<Path, Inode> names = new TreeMap<>();
    private final Map<Path, Inode> durableNames = new TreeMap<>();
    private final List<NameChange> unsyncedNames = new ArrayList<>();
    private long capacityBytes = Long.MAX_VALUE;
    private Predicate<Path> failsToSync = path -> false;
    private long changesUntilDeath = Long.MAX_VALUE;
    private int boot;
    private int openFiles;
    private long opens;
    private long syncs;
    private long bytesRead;
    private long bytesWritten;

    /** From now on no file may grow the disk past this. */
    public synchronized void limitTo(long bytes) {
        capacityBytes = bytes;
    }

    public synchronized void failSyncsOf(Predicate<Path> paths) {
        failsToSync = paths;
    }

    /** The process dies inside a later call, so that a crash can fall between any two steps of a job. */
    public synchronized void dieAfter(long changes) {
        changesUntilDeath = changes;
    }

    /** What {@code kill -9} does: files close, and the page cache stays. */
    public synchronized void killProcess() {
        boot++;
        openFiles = 0;
        changesUntilDeath = Long.MAX_VALUE;
    }

    public synchronized void losePower(Random random) {
        killProcess();
        double kept = random.nextInt(4) == 0 ? 0 : random.nextDouble();
        for (NameChange change : unsyncedNames) {
            if (random.nextBoolean()) {
                change.applyTo(durableNames);
            }
        }
        unsyncedNames.clear();
        names.clear();
        // A rename that survived without an earlier one leaves two names for one file; repair keeps either.
        Set<List<Object>> seen = new HashSet<>();
        durableNames
                .entrySet()
                .removeIf(name -> !seen.add(List.of(
                        name.getValue(), name.getValue().linked ? name.getKey().getParent() : "")));
        names.putAll(durableNames);
        names.values().forEach(inode -> inode.losePower(random, kept));
    }

    public synchronized long usedBytes() {
        return names.values().stream()
                .distinct()
                .mapToLong(inode -> Math.max(0, inode.size - inode.holeBytes()))
                .sum();
    }

    public synchronized List<Path> files(String suffix) {
        return names.keySet().stream()
                .filter(path -> path.toString().endsWith(suffix))
                .toList();
    }

    public synchronized long sizeOf(Path file) {
        return names.get(file).size;
    }

    public synchronized int openFiles() {
        return openFiles;
    }

    public synchronized long opens() {
        return opens;
    }

    public synchronized long syncs() {
        return syncs;
    }

    public synchronized long bytesWritten() {
        return bytesWritten;
    }

    public synchronized long bytesRead() {
        return bytesRead;
    }

    public synchronized void flipBit(Path file, int position) {
        Inode inode = names.get(file);
        inode.bytes[position] ^= 0x10;
        inode.sync();
    }

    public synchronized void cut(Path file, int size) {
        Inode inode = names.get(file);
        Arrays.fill(inode.bytes, size, inode.size, (byte) 0);
        inode.size = size;
        inode.sync();
    }

    /** Unlike a delete, no power loss undoes it. */
    public synchronized void remove(Path file) {
        Inode inode = names.remove(file);
        durableNames
                .entrySet()
                .removeIf(name -> name.getValue().equals(inode)
                        && name.getKey().getParent().equals(file.getParent()));
        unsyncedNames.removeIf(
                change -> change.inode().equals(inode) && change.directory().equals(file.getParent()));
    }

    /** Spoils more of a byte than a checksum could put right. */
    public synchronized void garble(Path file, int position) {
        Inode inode = names.get(file);
        inode.bytes[position] ^= 0x1b;
        inode.sync();
    }

    /** Flips some bits of one byte of the file, cuts it or removes it, and says which. */
    public synchronized String damage(Path file, Random random) {
        int size = names.get(file).size;
        int kind = size == 0 ? 0 : random.nextInt(4);
        if (kind == 0) {
            remove(file);
            return file + " removed";
        }
        int position = random.nextInt(size);
        if (kind == 1) {
            cut(file, position);
            return file + " cut at " + position;
        }
        names.get(file).bytes[position] ^= (byte) (kind == 2 ? 1 << random.nextInt(8) : 1 + random.nextInt(255));
        names.get(file).sync();
        return file + " flipped at " + position;
    }

    /** Every file with its bytes, to show that nothing changed. */
    public synchronized Map<Path, ByteBuffer> contents() {
        Map<Path, ByteBuffer> contents = new TreeMap<>();
        names.forEach((path, inode) -> contents.put(path, ByteBuffer.wrap(Arrays.copyOf(inode.bytes, inode.size))));
        return contents;
    }

    @Override
    public synchronized DiskFile open(Path file) throws IOException {
        if (!names.containsKey(file)) {
            throw new NoSuchFileException(file.toString());
        }
        opens++;
        return new Handle(file, names.get(file));
    }

    @Override
    public synchronized DiskFile openOrCreate(Path file) throws IOException {
        if (!names.containsKey(file)) {
            changeNames(new NameChange(null, file, new Inode()));
        }
        return open(file);
    }

    @Override
    public synchronized Map<String, Long> list(Path directory) {
        Map<String, Long> sizes = new TreeMap<>();
        names.forEach((path, inode) -> {
            if (path.getParent().equals(directory)) {
                sizes.put(path.getFileName().toString(), (long) inode.size);
            }
        });
        return sizes;
    }

    @Override
    public synchronized boolean exists(Path file) {
        return names.containsKey(file);
    }

    @Override
    public synchronized void punchHoles(Path file, List<ByteRange> ranges) throws IOException {
        Inode inode = inodeOf(file);
        for (ByteRange range : ranges) {
            mayDie();
            int from = (int) range.position();
            int to = (int) Math.min(inode.size, from + range.length());
            if (from < to) {
                inode.beforeChanging(from, to);
                Arrays.fill(inode.bytes, from, to, (byte) 0);
                inode.holes.set(from, to);
            }
        }
    }

    @Override
    public synchronized void link(Path existing, Path name) throws IOException {
        inodeOf(existing).linked = true;
        changeNames(new NameChange(null, name, inodeOf(existing)));
    }

    @Override
    public synchronized boolean hasOtherName(Path file) {
        return Collections.frequency(names.values(), names.get(file)) > 1;
    }

    @Override
    public synchronized void extend(Path file, long size) throws IOException {
        Inode inode = inodeOf(file);
        mayDie();
        if (size > inode.size) {
            inode.beforeChanging(inode.size, (int) size);
            inode.holes.set(inode.size, (int) size);
            inode.size = (int) size;
        }
    }

    private Inode inodeOf(Path file) throws NoSuchFileException {
        if (!names.containsKey(file)) {
            throw new NoSuchFileException(file.toString());
        }
        return names.get(file);
    }

    @Override
    public void createDirectories(Path directory) {}

    @Override
    public synchronized void rename(Path from, Path to) throws IOException {
        if (!names.containsKey(from)) {
            throw new NoSuchFileException(from.toString());
        }
        changeNames(new NameChange(from, to, names.get(from)));
    }

    @Override
    public synchronized void deleteIfExists(Path file) {
        if (names.containsKey(file)) {
            changeNames(new NameChange(file, null, names.get(file)));
        }
    }

    private void changeNames(NameChange change) {
        mayDie();
        change.applyTo(names);
        unsyncedNames.add(change);
    }

    @Override
    public synchronized void syncDirectory(Path directory) throws IOException {
        beginSync(directory);
        Predicate<NameChange> here = change -> change.directory().equals(directory);
        unsyncedNames.stream().filter(here).forEach(change -> change.applyTo(durableNames));
        unsyncedNames.removeIf(here);
    }

    private void beginSync(Path path) throws SyncFailedException {
        mayDie();
        syncs++;
        if (failsToSync.test(path)) {
            throw new SyncFailedException("cannot sync " + path + ": Input/output error");
        }
    }

    private void mayDie() {
        if (changesUntilDeath-- <= 0) {
            throw new ProcessDied();
        }
    }

    @Override
    public synchronized long usableBytes(Path directory) {
        return Math.max(0, capacityBytes - usedBytes());
    }

    /** Unwinds the job that was under way. Production code catches no such error. */
    public static final class ProcessDied extends Error {
        private static final long serialVersionUID = 1;
    }

    private record NameChange(Path from, Path to, Inode inode) {
        Path directory() {
            return (from != null ? from : to).getParent();
        }

        void applyTo(Map<Path, Inode> directory) {
            if (from != null) {
                directory.remove(from);
            }
            if (to != null) {
                directory.put(to, inode);
            }
        }
    }

    private static final class Inode {
        byte[] bytes = new byte[0];
        int size;
        /** For each unsynced sector, its contents before each write; the first is the durable one. */
        final Map<Integer, List<byte[]>> earlierContents = new TreeMap<>();

        final List<Integer> earlierSizes = new ArrayList<>();
        final BitSet holes = new BitSet();
        boolean linked;

        int holeBytes() {
            return holes.isEmpty() ? 0 : holes.get(0, size).cardinality();
        }

        void beforeChanging(int from, int to) {
            if (to > bytes.length) {
                bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, to + SECTOR_BYTES - to % SECTOR_BYTES));
            }
            for (int sector = from / SECTOR_BYTES; sector * SECTOR_BYTES < to; sector++) {
                earlierContents
                        .computeIfAbsent(sector, unused -> new ArrayList<>())
                        .add(Arrays.copyOfRange(bytes, sector * SECTOR_BYTES, (sector + 1) * SECTOR_BYTES));
            }
            earlierSizes.add(size);
        }

        void sync() {
            earlierContents.clear();
            earlierSizes.clear();
        }

        void losePower(Random random, double kept) {
            earlierContents.forEach((sector, versions) -> {
                if (random.nextDouble() >= kept) {
                    byte[] version = versions.get(random.nextBoolean() ? 0 : random.nextInt(versions.size()));
                    System.arraycopy(version, 0, bytes, sector * SECTOR_BYTES, SECTOR_BYTES);
                }
            });
            if (!earlierSizes.isEmpty() && random.nextDouble() >= kept) {
                size = earlierSizes.get(random.nextInt(earlierSizes.size()));
            }
            Arrays.fill(bytes, size, bytes.length, (byte) 0);
            sync();
        }
    }

    private final class Handle implements DiskFile {
        private final Path path;
        private final Inode inode;
        private final int openedInBoot = boot;
        private boolean closed;

        Handle(Path path, Inode inode) {
            this.path = path;
            this.inode = inode;
            openFiles++;
        }

        private void requireOpen() throws IOException {
            if (closed || openedInBoot != boot) {
                throw new ClosedChannelException();
            }
        }

        @Override
        public void read(ByteBuffer into, long position) throws IOException {
            synchronized (FakeDisk.this) {
                requireOpen();
                int length = (int) Math.min(into.remaining(), inode.size - position);
                if (length > 0) {
                    into.put(inode.bytes, (int) position, length);
                    bytesRead += length;
                }
            }
        }

        @Override
        public void write(ByteBuffer bytes, long position) throws IOException {
            synchronized (FakeDisk.this) {
                requireOpen();
                int start = (int) position;
                int hole = inode.holes.nextSetBit(start);
                long room = Math.max(0, (hole < 0 ? inode.size : Math.min(hole, inode.size)) - position)
                        + (capacityBytes == Long.MAX_VALUE ? 1L << 40 : usableBytes(path));
                int length = (int) Math.max(0, Math.min(bytes.remaining(), room));
                // A dying process gets half of its last write out.
                int done = changesUntilDeath == 0 ? length / 2 : length;
                if (done > 0 && changesUntilDeath >= 0) {
                    inode.beforeChanging(start, start + done);
                    bytes.get(inode.bytes, start, done);
                    bytesWritten += done;
                    inode.holes.set(Math.min(inode.size, start), start);
                    inode.holes.clear(start, start + done);
                    inode.size = Math.max(inode.size, start + done);
                }
                mayDie();
                if (bytes.hasRemaining()) {
                    throw new IOException("cannot write " + path + ": No space left on device");
                }
            }
        }

        @Override
        public long size() {
            synchronized (FakeDisk.this) {
                return inode.size;
            }
        }

        @Override
        public void truncate(long size) throws IOException {
            synchronized (FakeDisk.this) {
                requireOpen();
                mayDie();
                if (size < inode.size) {
                    inode.beforeChanging((int) size, inode.size);
                    Arrays.fill(inode.bytes, (int) size, inode.size, (byte) 0);
                    inode.size = (int) size;
                }
            }
        }

        @Override
        public void sync() throws IOException {
            synchronized (FakeDisk.this) {
                requireOpen();
                beginSync(path);
                inode.sync();
            }
        }

        @Override
        public FileChannel prepareToSend(long position, int length) {
            return null;
        }

        @Override
        public void close() {
            synchronized (FakeDisk.this) {
                if (!closed && openedInBoot == boot) {
                    openFiles--;
                }
                closed = true;
            }
        }
    }
}
