package dev.weir.log.segment;

import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.FileKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one replica must fetch of another's segment: all of it, or the end that its own lacks. Replicas write the same
 * bytes under the same name, unless compaction wrote them. Blocks.
 */
public final class SegmentCopy {
    public static final int PIECE_BYTES = 1024 * 1024;

    /** A staged file is named after its segment file, this, and the position of its first byte there. */
    private static final char AT = '@';

    private final Segment wanted;
    private final @Nullable Segment held;

    private SegmentCopy(Segment wanted, @Nullable Segment held) {
        this.wanted = wanted;
        this.held = held;
    }

    /** Leaves out the segments that are here already, and those that the other replica has only in the archive. */
    public static List<SegmentCopy> plan(List<Segment> held, List<Segment> wanted) {
        Map<String, Segment> byName = new HashMap<>();
        held.stream().filter(Segment::isLocal).forEach(segment -> byName.put(segment.data.fileName(), segment));
        List<SegmentCopy> copies = new ArrayList<>();
        for (Segment segment : wanted.stream().filter(Segment::isLocal).toList()) {
            Segment own = byName.get(segment.data.fileName());
            if (own == null || !own.extent().equals(segment.extent()) || own.contentHash() != segment.contentHash()) {
                boolean isPrefix = own != null && !own.isRewritten() && own.sizeInBytes() < segment.sizeInBytes();
                copies.add(new SegmentCopy(segment, isPrefix ? own : null));
            }
        }
        return copies;
    }

    public long sizeInBytes() {
        return dataEnd(wanted) - dataEnd(held) + indexEnd(wanted) - indexEnd(held);
    }

    private static long dataEnd(@Nullable Segment segment) {
        return segment == null ? 0 : segment.extent().dataBytes();
    }

    private static long indexEnd(@Nullable Segment segment) {
        return segment == null ? 0 : IndexRow.positionOf(segment.extent().indexRows());
    }

    /** Fetches, verifies and syncs both files. */
    public void stage(Disk disk, Path directory, Source source) throws IOException {
        stage(
                disk,
                directory,
                source,
                wanted.data,
                dataEnd(held),
                dataEnd(wanted),
                check -> check.verifyBatches(held == null ? 0 : held.contentHash(), wanted.contentHash()));
        stage(disk, directory, source, wanted.index, indexEnd(held), indexEnd(wanted), SegmentCheck::verifyRows);
    }

    private static void stage(
            Disk disk, Path directory, Source source, SegmentFile file, long from, long to, Check check)
            throws IOException {
        Path path = stagedPathOf(directory, file, from);
        try (DiskFile staged = disk.openOrCreate(path)) {
            fetch(source, file, from, to, staged);
            if (from == 0) {
                file.kind.checkHeader(path, staged);
            }
            check.verify(new SegmentCheck(path, staged, from == 0 ? FileKind.HEADER_BYTES : 0, to - from));
            staged.sync();
        }
    }

    static Path stagedPathOf(Path directory, SegmentFile file, long from) {
        return directory.resolve(file.fileName() + AT + from);
    }

    static boolean isStaged(String fileName) {
        return fileName.indexOf(AT) >= 0;
    }

    static void fetch(Source source, SegmentFile file, long from, long to, DiskFile staged) throws IOException {
        for (long at = from; at < to; ) {
            ByteBuffer piece = source.read(file.fileName(), at, (int) Math.min(PIECE_BYTES, to - at));
            int length = piece.remaining();
            if (length == 0) {
                throw new IOException("the other replica's " + file.fileName() + " ends at byte " + at);
            }
            staged.write(piece, at - from);
            at += length;
        }
    }

    /** Whether the directory has the whole segment, sound. */
    public boolean isIn(Disk disk, Path directory) {
        SegmentAudit audit = new SegmentAudit(wanted);
        try {
            for (SegmentFile file : List.of(wanted.data, wanted.index)) {
                audit.verify(disk, file, directory.resolve(file.fileName()));
            }
            return true;
        } catch (IOException unsound) {
            return false;
        }
    }

    /** Stages the files by moving them, from a directory that they {@linkplain #isIn are in}. */
    public void stageFrom(Disk disk, Path from, Path directory) throws IOException {
        for (SegmentFile file : List.of(wanted.data, wanted.index)) {
            Path found = from.resolve(file.fileName());
            try (DiskFile opened = disk.open(found)) {
                opened.sync();
            }
            disk.rename(found, stagedPathOf(directory, file, 0));
        }
    }

    /** Durably puts what was staged in its place. It can be repeated after a crash. */
    public static void moveStaged(Disk disk, Path staging, Path segments) throws IOException {
        for (Map.Entry<String, Long> staged : disk.list(staging).entrySet()) {
            String name = staged.getKey();
            int at = name.lastIndexOf(AT);
            if (at >= 0) {
                Path target = segments.resolve(name.substring(0, at));
                long from = Long.parseLong(name.substring(at + 1));
                if (from == 0) {
                    disk.rename(staging.resolve(name), target);
                } else {
                    writeInto(disk, staging.resolve(name), staged.getValue(), target, from);
                }
            }
        }
        disk.syncDirectory(segments);
        disk.syncDirectory(staging);
    }

    static void writeInto(Disk disk, Path staged, long size, Path target, long from) throws IOException {
        try (DiskFile in = disk.open(staged);
                DiskFile out = disk.openOrCreate(target)) {
            ByteBuffer piece = ByteBuffer.allocate((int) Math.min(PIECE_BYTES, size));
            for (long done = 0; done < size; done += piece.limit()) {
                in.read(piece.clear(), done);
                out.write(piece.flip(), from + done);
            }
            out.sync();
        }
    }

    /** The other replica's files. */
    public interface Source {
        /** Returns fewer bytes only at the end of the file. */
        ByteBuffer read(String file, long position, int maxBytes) throws IOException;
    }

    private interface Check {
        void verify(SegmentCheck check) throws IOException;
    }
}
