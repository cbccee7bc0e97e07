package dev.weir.harness;

import java.nio.file.Files;
import java.nio.file.Path;

/** Places in the source tree that this program was started in. */
public final class Checkout {
    private Checkout() {}

    public static Path root() {
        Path start = Path.of("").toAbsolutePath();
        for (Path directory = start; directory != null; directory = directory.getParent()) {
            if (Files.isRegularFile(directory.resolve("weir")) && Files.isRegularFile(directory.resolve("pom.xml"))) {
                return directory;
            }
        }
        throw new IllegalStateException(start + " is not inside a checkout of Weir");
    }

    /** The java command of the JVM that runs this program. */
    static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }
}
