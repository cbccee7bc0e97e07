package dev.weir.systemtests.connectors;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class FileContractTest {
    @TempDir
    Path directory;

    private Path file() {
        return directory.resolve("samples");
    }

    @Nested
    class In extends InputContract {
        @Override
        protected Source source() {
            return Source.FINITE;
        }

        @Override
        protected String input() {
            return "file: {paths: ['" + file() + "']}";
        }

        @Override
        protected void feed(List<Sample> samples) throws IOException {
            Files.write(file(), samples.stream().map(Sample::json).toList());
        }
    }

    @Nested
    class Out extends OutputContract {
        @Override
        protected Destination destination() {
            return Destination.SEQUENCE;
        }

        @Override
        protected String output() {
            return "file: {path: '" + file() + "'}";
        }

        @Override
        protected Optional<String> outputThatRefusesBadSamples() {
            return Optional.of("""
                    file: {path: '%s/${! if this.bad { "../outside" } else { "samples" } }'}""".formatted(directory));
        }

        @Override
        protected List<Integer> read() throws IOException {
            return Files.readAllLines(file()).stream().map(Sample::numberIn).toList();
        }
    }
}
