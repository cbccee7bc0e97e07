package dev.weir.systemtests.stored;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.Checkout;
import dev.weir.harness.FileDamage;
import dev.weir.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A folder with one archive for each version that changed a format. */
record Archives(Path folder) {
    static final Archives OF_A_NODE = named("node");
    static final Archives OF_A_CLUSTER = named("cluster");

    private static Archives named(String name) {
        return new Archives(Checkout.root()
                .resolve("testing/system-tests/src/test/stored-data")
                .resolve(name));
    }

    /** Whether it is from before the release of 0.2.0. The one of that name was made when storage format 2 was new. */
    static boolean isEarly(String archive) {
        return Set.of("0.1.0.tar.gz", "0.2.0.tar.gz").contains(archive);
    }

    List<Path> all() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    /** Where this version's belongs. */
    Path next() throws IOException {
        String version = requireNonNull(System.getProperty("archive"), "Give -Darchive=VERSION");
        Path archive = Files.createDirectories(folder).resolve(version + ".tar.gz");
        assertThat(archive).as("an archive is never replaced").doesNotExist();
        return archive;
    }

    /** Returns an archive of the directory, without logs and caches, in the scratch directory. */
    static Path pack(Path directory, Path scratch) throws IOException, InterruptedException {
        Path copy = scratch.resolve("sparse");
        Path packed = scratch.resolve("packed");
        // Journals are mostly zeros, which would be most of the archive even when compressed.
        Program.of("cp", "-r", "--sparse=always", directory.toString(), copy.toString())
                .run()
                .orThrow();
        for (Path object : FileDamage.filesIn(copy, "")) {
            if (object.getParent().endsWith("owner")) {
                // Only the name counts, and the note in it has a path of the machine that wrote it.
                Files.write(object, new byte[0]);
            }
        }
        Program.of("tar", "-czf", packed.toString(), "--sparse", "--sort=name")
                .with("--owner=0", "--group=0", "--numeric-owner", "--exclude=data/cache", "--exclude=weir.log")
                .with("-C", copy.toString(), ".")
                .run()
                .orThrow();
        return packed;
    }

    static void unpack(Path archive, Path directory) throws IOException, InterruptedException {
        Program.of("tar", "-xzf", archive.toString(), "-C", directory.toString())
                .run()
                .orThrow();
    }
}
