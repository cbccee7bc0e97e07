package dev.weir.broker.stats;

import java.nio.file.Path;
import java.util.stream.Stream;

/** What a file of the data directory is for. */
public enum FileRole {
    /** An acknowledgement waits for the sync of one of these. */
    JOURNAL,
    /** Records and their indexes. */
    SEGMENT,
    OTHER;

    static FileRole of(Path file) {
        String name = file.toString();
        if (name.endsWith(".journal")) {
            return JOURNAL;
        }
        return Stream.of(".log", ".index", ".refs", ".shared").anyMatch(name::endsWith) ? SEGMENT : OTHER;
    }
}
