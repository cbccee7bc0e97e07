package dev.weir.log.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Locale;

/** The kinds of stored file. Each begins with its magic number and format version. */
public enum FileKind {
    NODE("WNOD", 1),
    JOURNAL("WJNL", 2),
    MANIFEST("WMAN", 1),
    CHECKPOINT("WCKP", 1),
    SEGMENT("WSEG", 1),
    INDEX("WIDX", 1),
    REFERENCES("WREF", 1),
    DESCRIPTION("WDSC", 1),
    VOTE("WVOT", 1),
    LOST("WLST", 1),
    INSTALL("WINS", 1);

    public static final int HEADER_BYTES = 8;

    private final int magic;
    private final int newestVersion;

    FileKind(String magic, int newestVersion) {
        this.magic = ByteBuffer.wrap(magic.getBytes(UTF_8)).getInt();
        this.newestVersion = newestVersion;
    }

    public ByteBuffer header() {
        return ByteBuffer.allocate(HEADER_BYTES)
                .putInt(magic)
                .putInt(newestVersion)
                .flip();
    }

    /**
     * Returns the version. No checksum covers it, but a newer format would have shown in the checkpoint or the manifest
     * that names the file, so here it is damage.
     */
    public int checkHeader(Path path, DiskFile file) throws IOException {
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
        file.read(header, 0);
        int version = versionIn(path, header.flip());
        if (version < 1 || version > newestVersion) {
            throw new DamagedFileException(path, Integer.BYTES, "there is no format version " + version);
        }
        return version;
    }

    /** Checks a header that has passed a checksum, at the buffer's position, and moves past it. */
    public void checkSoundHeader(Path path, ByteBuffer bytes) throws IOException {
        int version = versionIn(path, bytes);
        if (version > newestVersion) {
            throw new NewerFormatException(
                    "%s has format version %d, and this Weir reads up to %d".formatted(path, version, newestVersion));
        }
    }

    private int versionIn(Path path, ByteBuffer bytes) throws DamagedFileException {
        if (bytes.remaining() < HEADER_BYTES || bytes.getInt() != magic) {
            throw new DamagedFileException(
                    path, 0, "it does not begin like a Weir " + name().toLowerCase(Locale.ROOT) + " file");
        }
        return bytes.getInt();
    }
}
