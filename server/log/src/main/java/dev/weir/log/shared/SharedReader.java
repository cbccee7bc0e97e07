package dev.weir.log.shared;

import static java.util.Objects.requireNonNull;

import dev.weir.log.disk.ByteRange;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads referenced batches for one caller, and keeps the last shared file open. */
final class SharedReader implements Closeable {
    private static final String SUFFIX = ".shared";
    private static final Pattern NAME = Pattern.compile("\\p{XDigit}{16}\\.shared");

    private final Disk disk;
    private final Path directory;
    private @Nullable Long openId;
    private @Nullable DiskFile open;

    SharedReader(Disk disk, Path data) {
        this.disk = disk;
        directory = requireNonNull(data.getParent());
    }

    static Path pathOf(Path directory, long fileId) {
        return directory.resolve(HexFormat.of().toHexDigits(fileId) + SUFFIX);
    }

    /** Null for a name that is no shared file's. */
    static @Nullable Long idOf(String fileName) {
        return NAME.matcher(fileName).matches() ? HexFormat.fromHexDigitsToLong(fileName, 0, 16) : null;
    }

    void readAhead(List<BatchReference> batches) {
        Map<Long, List<ByteRange>> byFile = new LinkedHashMap<>();
        for (BatchReference batch : batches) {
            byFile.computeIfAbsent(batch.fileId(), id -> new ArrayList<>())
                    .add(new ByteRange(batch.positionInFile(), batch.length()));
        }
        byFile.forEach((id, ranges) -> disk.readAhead(pathOf(directory, id), ranges));
    }

    /** Fills the buffer from this far into the batch. False if the shared file is gone or ends before that. */
    boolean read(BatchReference batch, int skipped, ByteBuffer into) throws IOException {
        DiskFile file = fileOf(batch.fileId());
        if (file == null) {
            return false;
        }
        ByteBuffer stored = into.slice();
        file.read(stored, (long) batch.positionInFile() + skipped);
        if (skipped < BatchReference.PREFIX_BYTES) {
            stored.put(0, batch.prefix(), skipped, Math.min(stored.limit(), BatchReference.PREFIX_BYTES - skipped));
        }
        return !stored.hasRemaining();
    }

    /** Writes the batch to its place in the segment's own file, unless there is nothing to read it from. */
    void copy(BatchReference batch, DiskFile own) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(batch.length());
        if (read(batch, 0, bytes)) {
            own.write(bytes, batch.position());
        }
    }

    private @Nullable DiskFile fileOf(long id) throws IOException {
        if (openId == null || openId != id) {
            close();
            try {
                open = disk.open(pathOf(directory, id));
            } catch (NoSuchFileException emptied) {
                // Its batches have been copied out.
            }
            openId = id;
        }
        return open;
    }

    @Override
    public void close() throws IOException {
        DiskFile last = open;
        open = null;
        openId = null;
        if (last != null) {
            last.close();
        }
    }
}
