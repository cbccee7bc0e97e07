package dev.weir.log.segment;

import dev.weir.log.disk.FileKind;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One of a segment's files, which need not exist yet. The {@link FileCache} guards the fields that change. */
final class SegmentFile {
    private final Path directory;
    private final SegmentName name;
    final FileKind kind;

    int users;

    /** On the cache's count of uses, whether or not it stayed open. */
    long lastUse;

    volatile boolean removed;

    /** Set once its header has been found right, so that opening it again costs the system call alone. */
    volatile @Nullable Path checkedPath;

    SegmentFile(Path directory, SegmentName name, FileKind kind) {
        this.directory = directory;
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
}
