package dev.weir.log.shared;

import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.FileKind;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A segment's references, by rising position. It is opened for one use, so a segment keeps no more files open than before. A row that fails
 * its checksum counts as absent, and its batch is then found damaged like any other.
 */
final class ReferenceFile implements Closeable {
    private static final String DATA_SUFFIX = ".log";
    private static final String SUFFIX = ".refs";
    private static final int WINDOW_ROWS = 112;

    private final DiskFile file;
    private final ByteBuffer window =
            ByteBuffer.allocate(WINDOW_ROWS * BatchReference.BYTES).limit(0);
    private int windowStart;
    private int rows;

    private ReferenceFile(DiskFile file) throws IOException {
        this.file = file;
        try {
            rows = (int) (Math.max(0, file.size() - FileKind.HEADER_BYTES) / BatchReference.BYTES);
        } catch (IOException failure) {
            file.close();
            throw failure;
        }
    }

    static boolean isData(Path file) {
        return file.toString().endsWith(DATA_SUFFIX);
    }

    static Path pathFor(Path data) {
        return withSuffix(data, DATA_SUFFIX, SUFFIX);
    }

    /** The segment's file, or null if this is no file of references. */
    static @Nullable Path dataOf(Path file) {
        return file.toString().endsWith(SUFFIX) ? withSuffix(file, SUFFIX, DATA_SUFFIX) : null;
    }

    private static Path withSuffix(Path file, String from, String to) {
        String name = file.getFileName().toString();
        return file.resolveSibling(name.substring(0, name.length() - from.length()) + to);
    }

    static ReferenceFile open(Disk disk, Path data) throws IOException {
        return new ReferenceFile(disk.open(pathFor(data)));
    }

    static ReferenceFile openOrCreate(Disk disk, Path data) throws IOException {
        return new ReferenceFile(disk.openOrCreate(pathFor(data)));
    }

    /** Those that overlap [from, to). */
    List<BatchReference> within(long from, long to) throws IOException {
        List<BatchReference> found = new ArrayList<>();
        for (int number = from == 0 ? 0 : countBefore(from); number < rows; number++) {
            BatchReference row = row(number);
            if (row != null && row.position() >= to) {
                break;
            } else if (row != null) {
                found.add(row);
            }
        }
        return found;
    }

    /** They take the place of any from their position on, which a crash or a failed write has left. */
    void append(List<BatchReference> references) throws IOException {
        cutFrom(references.get(0).position());
        ByteBuffer bytes = ByteBuffer.allocate(FileKind.HEADER_BYTES + references.size() * BatchReference.BYTES);
        if (rows == 0) {
            bytes.put(FileKind.REFERENCES.header());
        }
        references.forEach(reference -> reference.writeTo(bytes));
        file.write(bytes.flip(), rows == 0 ? 0 : positionOf(rows));
        rows += references.size();
        window.limit(0);
    }

    /** Durably, or power loss could mix what is cut with what follows it, and leave rows out of order. */
    void cutFrom(long position) throws IOException {
        int kept = countBefore(position);
        if (kept < rows) {
            file.truncate(positionOf(kept));
            file.sync();
            rows = kept;
        }
    }

    void erase(BatchReference reference) throws IOException {
        file.write(ByteBuffer.allocate(BatchReference.BYTES), positionOf(countBefore(reference.end()) - 1));
        window.limit(0);
    }

    void sync() throws IOException {
        file.sync();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    /** The number of rows up to the last sound one that ends at or before the position. */
    private int countBefore(long position) throws IOException {
        int low = 0;
        // Appends ask for the end, so the last row is tried first.
        for (int high = rows, middle = rows - 1; low < high; middle = (low + high) >>> 1) {
            int number = middle;
            BatchReference row = row(number);
            while (row == null && ++number < high) {
                row = row(number);
            }
            if (row != null && row.end() <= position) {
                low = number + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private @Nullable BatchReference row(int number) throws IOException {
        if (number < windowStart || (number - windowStart + 1) * BatchReference.BYTES > window.limit()) {
            windowStart = number - number % WINDOW_ROWS;
            file.read(window.clear(), positionOf(windowStart));
            window.flip();
        }
        int at = (number - windowStart) * BatchReference.BYTES;
        return at + BatchReference.BYTES > window.limit() ? null : BatchReference.readFrom(window, at);
    }

    private static long positionOf(int number) {
        return FileKind.HEADER_BYTES + (long) number * BatchReference.BYTES;
    }
}
