package dev.weir.cluster.recovery;

import dev.weir.log.disk.DataDirectory;
import dev.weir.log.disk.FileKind;
import dev.weir.log.disk.LocalDisk;
import dev.weir.log.disk.SealedFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * The data directories that recoveries have given up. Each node keeps them in a file and passes them on when it connects,
 * because it must know them before it has any metadata.
 */
public final class LostDirectories {
    private final Path file;
    private volatile List<Long> ids = List.of();

    public LostDirectories(DataDirectory directory) {
        file = directory.path().resolve("lost");
    }

    /** Call it before the node connects to any other. Blocks. */
    public void load() throws IOException {
        if (Files.exists(file)) {
            ByteBuffer body = SealedFile.read(new LocalDisk(), file, FileKind.LOST);
            ids = Stream.generate(body::getLong)
                    .limit(body.remaining() / Long.BYTES)
                    .toList();
        }
    }

    public List<Long> all() {
        return ids;
    }

    public boolean contains(long directoryId) {
        return ids.contains(directoryId);
    }

    /** Blocks if any is new. */
    public synchronized void addAll(Collection<Long> more) throws IOException {
        if (!ids.containsAll(more)) {
            List<Long> next =
                    Stream.concat(ids.stream(), more.stream()).distinct().toList();
            SealedFile.write(
                    new LocalDisk(),
                    file,
                    FileKind.LOST,
                    next.size() * Long.BYTES,
                    body -> next.forEach(body::putLong));
            ids = next;
        }
    }
}
