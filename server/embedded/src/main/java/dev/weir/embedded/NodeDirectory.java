package dev.weir.embedded;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Where a node keeps its data. Closing removes it only if it was made for that node alone. */
record NodeDirectory(Path path, boolean removedOnClose) implements AutoCloseable {
    static NodeDirectory lasting(Path path) {
        return new NodeDirectory(path.toAbsolutePath(), false);
    }

    static NodeDirectory temporary() {
        try {
            return new NodeDirectory(Files.createTempDirectory("weir-"), true);
        } catch (IOException e) {
            throw new WeirStartException("Cannot create a temporary data directory: " + e, e);
        }
    }

    @Override
    public void close() {
        if (!removedOnClose) {
            return;
        }
        try (Stream<Path> tree = Files.walk(path)) {
            for (Path entry : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(entry);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot remove " + path, e);
        }
    }
}
