package dev.weir.cli.storage;

import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.ProgressReporter;
import dev.weir.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import picocli.CommandLine.Option;

/** The data directory of a stopped node. */
final class DataDirOption {
    @Option(names = "--data-dir", paramLabel = "DIR", description = "The directory (default: ./weir-data).")
    Path dataDir = Path.of("weir-data");

    /** Turns whatever goes wrong with its files into a message. */
    <T> T withDirectory(Use<T> use) {
        if (!Files.isDirectory(dataDir)) {
            throw CommandFailure.usage("--data-dir needs a directory, and '" + dataDir + "' is none");
        }
        try {
            return use.run(dataDir);
        } catch (AccessDeniedException e) {
            throw CommandFailure.unreadable(Path.of(e.getFile()), e);
        } catch (IOException e) {
            throw CommandFailure.of(String.valueOf(e.getMessage()));
        }
    }

    static LongConsumer progressOn(Terminal terminal) {
        return new ProgressReporter(terminal, 1, bytes -> "Verified " + (bytes >> 20) + " MiB so far")::add;
    }

    interface Use<T> {
        T run(Path dataDir) throws IOException;
    }
}
