package dev.weir.systemtests;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.Checkout;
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

    /** What a script in {@code scripts/install} has put in place. */
    static Path installed(String name) {
        Path directory = Checkout.root().resolve("target/" + name);
        assertThat(directory).as("run scripts/interop").isDirectory();
        return directory;
    }

    private static Path path(String property) {
        return Path.of(requireNonNull(System.getProperty(property), property + " is not set; run scripts/interop"));
    }
}
