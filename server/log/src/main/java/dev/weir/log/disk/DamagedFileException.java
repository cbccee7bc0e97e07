package dev.weir.log.disk;

import java.io.IOException;
import java.nio.file.Path;

/** A stored file does not hold what Weir wrote there. */
public final class DamagedFileException extends IOException {
    private static final long serialVersionUID = 1;

    public DamagedFileException(Path file, long position, String finding) {
        super("%s is damaged at byte %d: %s".formatted(file, position, finding));
    }
}
