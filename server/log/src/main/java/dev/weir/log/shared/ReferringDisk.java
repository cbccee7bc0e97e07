package dev.weir.log.shared;

import static java.util.Objects.requireNonNull;

import dev.weir.log.disk.ByteRange;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A disk on which a segment's file reads as if it held every batch that it refers to. */
public record ReferringDisk(Disk plain) implements Disk {
    public static ReferringDisk over(Disk disk) {
        return disk instanceof ReferringDisk already ? already : new ReferringDisk(disk);
    }

    /** Whether the file had any when it was last read. */
    public static boolean hasReferences(DiskFile file) {
        return file instanceof ReferringFile segment && segment.hasReferences();
    }

    @Override
    public DiskFile open(Path file) throws IOException {
        return filledIn(file, plain.open(file));
    }

    @Override
    public DiskFile openOrCreate(Path file) throws IOException {
        return filledIn(file, plain.openOrCreate(file));
    }

    private DiskFile filledIn(Path path, DiskFile file) throws IOException {
        return ReferenceFile.isData(path) ? new ReferringFile(plain, path, file) : file;
    }

    /** A segment that moves takes a copy of its batches along. Neither file may be in use. */
    @Override
    public void rename(Path from, Path to) throws IOException {
        if (refers(from)) {
            try (DiskFile own = plain.open(from);
                    ReferenceFile references = ReferenceFile.open(plain, from);
                    SharedReader shared = new SharedReader(plain, from)) {
                for (BatchReference batch : references.within(0, own.size())) {
                    shared.copy(batch, own);
                }
                own.sync();
            }
            deleteReferencesOf(from);
        }
        if (refers(to)) {
            deleteReferencesOf(to);
        }
        plain.rename(from, to);
    }

    private void deleteReferencesOf(Path data) throws IOException {
        plain.deleteIfExists(ReferenceFile.pathFor(data));
        plain.syncDirectory(requireNonNull(data.getParent()));
    }

    /** The segment's file goes first, which is how its readers learn of it. */
    @Override
    public void deleteIfExists(Path file) throws IOException {
        plain.deleteIfExists(file);
        if (refers(file)) {
            plain.deleteIfExists(ReferenceFile.pathFor(file));
        }
    }

    private boolean refers(Path file) {
        return ReferenceFile.isData(file) && plain.exists(ReferenceFile.pathFor(file));
    }

    @Override
    public boolean exists(Path file) {
        return plain.exists(file);
    }

    @Override
    public void punchHoles(Path file, List<ByteRange> ranges) throws IOException {
        plain.punchHoles(file, ranges);
    }

    @Override
    public void link(Path existing, Path name) throws IOException {
        plain.link(existing, name);
    }

    @Override
    public boolean hasOtherName(Path file) throws IOException {
        return plain.hasOtherName(file);
    }

    @Override
    public void extend(Path file, long size) throws IOException {
        plain.extend(file, size);
    }

    @Override
    public Map<String, Long> list(Path directory) throws IOException {
        return plain.list(directory);
    }

    @Override
    public void createDirectories(Path directory) throws IOException {
        plain.createDirectories(directory);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        plain.syncDirectory(directory);
    }

    @Override
    public long usableBytes(Path directory) throws IOException {
        return plain.usableBytes(directory);
    }
}
