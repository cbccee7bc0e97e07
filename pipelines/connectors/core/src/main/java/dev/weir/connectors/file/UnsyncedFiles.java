package dev.weir.connectors.file;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.PartialWriteException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** The files that one batch has written to. Each is synced once, however often the batch comes back to it. */
final class UnsyncedFiles {
    private static final int MOST_OPEN = 128;

    /** {@code firstIndex} is of the first message that the file was given, and {@code startSize} its size before that */
    private record OpenFile(FileOutputStream out, boolean regular, int firstIndex, long startSize) {}

    private final FileOutput.DirectorySync directories;
    private final boolean replaces;
    private final Map<Path, OpenFile> open = new LinkedHashMap<>();

    UnsyncedFiles(FileOutput.DirectorySync directories, boolean replaces) {
        this.directories = directories;
        this.replaces = replaces;
    }

    /** {@code index} is of the first message among the bytes */
    void write(Path path, byte[] bytes, int index) throws PartialWriteException {
        if (replaces || (open.size() == MOST_OPEN && !open.containsKey(path))) {
            syncAndClose();
        }
        try {
            OpenFile file = open.containsKey(path) ? open.get(path) : open(path, index);
            long before = file.regular() ? file.out().getChannel().size() : 0;
            try {
                file.out().write(bytes);
            } catch (IOException failure) {
                throw undoing(file, before, failure);
            }
        } catch (IOException failure) {
            throw stoppedAt(index, path, failure);
        }
    }

    /** Its failure is about the earliest message that may not be on disk. */
    void syncAndClose() throws PartialWriteException {
        PartialWriteException earliest = null;
        for (Map.Entry<Path, OpenFile> entry : open.entrySet()) {
            OpenFile file = entry.getValue();
            try (FileOutputStream out = file.out()) {
                try {
                    if (file.regular()) {
                        out.getFD().sync();
                    }
                } catch (IOException failure) {
                    throw undoing(file, file.startSize(), failure);
                }
            } catch (IOException failure) {
                earliest = earliest == null ? stoppedAt(file.firstIndex(), entry.getKey(), failure) : earliest;
            }
        }
        open.clear();
        if (earliest != null) {
            throw earliest;
        }
    }

    private OpenFile open(Path path, int index) throws IOException {
        createParentsOf(path);
        FileOutputStream out = new FileOutputStream(path.toFile(), !replaces);
        try {
            boolean regular = Files.isRegularFile(path);
            OpenFile file = new OpenFile(out, regular, index, regular ? Files.size(path) : 0);
            if (regular && file.startSize() == 0) {
                // An empty file may be new, or left by an attempt that failed before this point.
                directories.sync(requireNonNull(path.toRealPath().getParent()));
            }
            open.put(path, file);
            return file;
        } catch (IOException failure) {
            out.close();
            throw failure;
        }
    }

    private void createParentsOf(Path entry) throws IOException {
        Path directory = entry.getParent();
        if (directory != null && !Files.isDirectory(directory)) {
            createParentsOf(directory);
            // Unlike createDirectory, this accepts that another writer came first.
            Files.createDirectories(directory);
            directories.sync(requireNonNull(directory.getParent()));
        }
    }

    /** Half a message would otherwise be glued to its retry. */
    private static IOException undoing(OpenFile file, long size, IOException failure) throws IOException {
        if (file.regular()) {
            file.out().getChannel().truncate(size);
        }
        return failure;
    }

    private static PartialWriteException stoppedAt(int index, Path path, IOException failure) {
        return PartialWriteException.stoppedAt(index, new IOException("cannot write " + path, failure));
    }
}
