package dev.weir.log.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Locale;

/** The kinds of stored file. Each begins with its magic number and format version. */
public enum FileKind {
    NODE("WNOD"),
    JOURNAL("WJNL"),
    CHECKPOINT("WCKP"),
    SEGMENT("WSEG"),
    INDEX("WIDX"),
    VOTE("WVOT"),
    INSTALL("WINS");

    public static final int HEADER_BYTES = 8;
    private static final int VERSION = 1;

    private final int magic;

    FileKind(String magic) {
        this.magic = ByteBuffer.wrap(magic.getBytes(UTF_8)).getInt();
    }

    public ByteBuffer header() {
        return ByteBuffer.allocate(HEADER_BYTES).putInt(magic).putInt(VERSION).flip();
    }

    public void checkHeader(Path path, DiskFile file) throws IOException {
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
        file.read(header, 0);
        checkHeader(path, header.flip());
    }

    /** Checks the header at the buffer's position, and moves past it. */
    public void checkHeader(Path path, ByteBuffer bytes) throws IOException {
        if (bytes.remaining() < HEADER_BYTES || bytes.getInt() != magic) {
            throw new DamagedFileException(
                    path, 0, "it does not begin like a Weir " + name().toLowerCase(Locale.ROOT) + " file");
        }
        int version = bytes.getInt();
        if (version > VERSION) {
            throw new NewerFormatException(
                    "%s has format version %d, and this Weir reads up to %d".formatted(path, version, VERSION));
        }
        if (version < 1) {
            throw new DamagedFileException(path, Integer.BYTES, "there is no format version " + version);
        }
    }
}
