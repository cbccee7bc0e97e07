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

    /** The libraries that the POM in this directory of the harness has fetched. */
    public static String classPathOf(String peer) {
        Path libraries = root().resolve("testing/harness/" + peer + "/target/lib");
        if (!Files.isDirectory(libraries)) {
            throw new IllegalStateException(peer + " is missing; fetch it with 'mvn -f testing/harness/" + peer + "'");
        }
        return libraries + "/*";
    }

    /** What the script of this name in {@code scripts/install} has put in place. */
    static Path installed(String name) {
        Path directory = root().resolve("target/" + name);
        if (!Files.isDirectory(directory)) {
            throw new IllegalStateException(
                    name + " is missing; run 'scripts/install/" + name + " target/" + name + "'");
        }
        return directory;
    }

    /** The java command of the JVM that runs this program. */
    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }
}
