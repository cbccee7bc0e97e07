package dev.weir.systemtests;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/** What {@code scripts/interop} sets up. A test that lacks it fails; none skips. */
final class Provided {
    private Provided() {}

    static Path smallDisk() {
        return path("interop.smallDisk");
    }

    static Path jdk25() {
        return path("interop.jdk25");
    }

    static Path promtool() {
        return path("interop.promtool");
    }

    private static Path path(String property) {
        return Path.of(requireNonNull(System.getProperty(property), property + " is not set; run scripts/interop"));
    }
}
