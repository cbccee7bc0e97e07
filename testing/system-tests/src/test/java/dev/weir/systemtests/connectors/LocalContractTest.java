package dev.weir.systemtests.connectors;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** The components that need no server, apart from {@code file}. */
class LocalContractTest {
    @TempDir
    Path directory;

    private Path file() {
        return directory.resolve("samples");
    }

    abstract class FromFile extends InputContract {
        @Override
        protected Source source() {
            return Source.FINITE;
        }

        @Override
        protected void feed(List<Sample> samples) throws IOException {
            Files.write(file(), samples.stream().map(Sample::json).toList());
        }
    }

    @Nested
    class SubprocessIn extends FromFile {
        @Override
        protected String input() {
            return "subprocess: {name: cat, args: ['" + file() + "']}";
        }
    }

    @Nested
    class ReadUntil extends FromFile {
        @Override
        protected String input() {
            return "read_until: {check: this.n < 0, input: {sequence: {inputs: [file: {paths: ['" + file() + "']}]}}}";
        }
    }

    @Nested
    class Csv extends FromFile {
        @Override
        protected String input() {
            return "csv: {paths: ['" + file() + "']}";
        }

        @Override
        protected void feed(List<Sample> samples) throws IOException {
            Files.write(
                    file(),
                    Stream.concat(
                                    Stream.of("n,key,pad"),
                                    samples.stream()
                                            .map(sample -> sample.n() + "," + sample.key() + "," + sample.pad()))
                            .toList());
        }
    }

    @Nested
    class SubprocessOut extends OutputContract {
        @Override
        protected Destination destination() {
            return Destination.STREAM;
        }

        @Override
        protected void create() throws IOException {
            Files.createFile(file());
        }

        @Override
        protected String output() {
            return "subprocess: {name: tee, args: ['" + file() + "']}";
        }

        @Override
        protected List<Integer> read() throws IOException {
            return Files.readString(file())
                    .lines()
                    .filter(line -> line.endsWith("}"))
                    .map(Sample::numberIn)
                    .toList();
        }
    }

    @Nested
    class Inproc extends OutputContract {
        @Override
        protected Destination destination() {
            return Destination.SEQUENCE;
        }

        @Override
        protected void create() {
            start("input: {inproc: " + name + "}\noutput: {sink: {}}");
        }

        @Override
        protected String output() {
            return "inproc: " + name;
        }

        @Override
        protected List<Integer> read() {
            return List.copyOf(sink.written);
        }
    }
}
