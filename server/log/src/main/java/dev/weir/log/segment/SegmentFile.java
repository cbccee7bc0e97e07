package dev.weir.log.segment;

import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.FileKind;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One of a segment's files, which need not exist yet. The {@link FileCache} guards the fields that change. */
final class SegmentFile {
    private final Path directory;
    private final Consumer<String> onSuspicion;
    final SegmentName name;
    final FileKind kind;

    int users;

    volatile boolean removed;

    /** Set once its header has been found right, so that opening it again costs the system call alone. */
    volatile @Nullable Path checkedPath;

    /** Of a file with gaps: whether the content hash has vouched for the offsets of its batches since the start. */
    volatile boolean offsetsChecked;

    SegmentFile(Path directory, SegmentName name, FileKind kind, Consumer<String> onSuspicion) {
        this.directory = directory;
        this.onSuspicion = onSuspicion;
        this.name = name;
        this.kind = kind;
    }

    boolean isRewritten() {
        return name.generation() > 0;
    }

    String fileName() {
        return name.fileName(kind);
    }

    Path path() {
        return directory.resolve(fileName());
    }

    /** For a reader to throw. The lane then checks the whole segment, and repairs it if it can. */
    DamagedFileException damage(long position, String finding) {
        suspect();
        return new DamagedFileException(path(), position, finding);
    }

    void suspect() {
        onSuspicion.accept(fileName());
    }
}
