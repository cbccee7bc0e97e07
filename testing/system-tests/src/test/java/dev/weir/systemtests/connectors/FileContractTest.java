package dev.weir.systemtests.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
    class Ending extends ConnectorFixture {
        private String input() throws IOException {
            for (int n = 0; n < 3; n++) {
                Files.writeString(directory.resolve(n + ".json"), "{\"n\":" + n + "}\n");
            }
            return "file: {paths: ['" + directory + "/*.json'], delete_on_finish: true}";
        }

        @ParameterizedTest
        @ValueSource(
                strings = {
                    "input: {%s}\noutput: {sink: {batching: {count: 100}}}",
                    "input: {batched: {child: {%s}, policy: {count: 100}}}\noutput: {sink: {}}",
                    "input: {broker: {inputs: [{%s}], batching: {count: 100}}}\noutput: {sink: {}}"
                })
        void filesDoNotWaitForABatchThatOnlyTheirEndCompletes(String yaml) throws Exception {
            Pipeline pipeline = start(yaml.formatted(input()));

            await("the pipeline ends", () -> pipeline.ended().isDone());
            assertThat(pipeline.awaitEnd()).isEmpty();
            assertThat(sink.written).containsExactlyInAnyOrder(0, 1, 2);
            assertThat(directory).isEmptyDirectory();
        }

        @ParameterizedTest
        @ValueSource(
                strings = {
                    "input: {%s}\noutput: {sink: {batching: {count: 100}}}",
                    "input: {batched: {child: {%s}, policy: {count: 100}}}\noutput: {sink: {}}"
                })
        void anInputThatRestartsDoesNotWaitForAFullBatch(String yaml) throws Exception {
            Files.writeString(file(), "{\"n\":0}\n");
            start(yaml.formatted(
                    "read_until: {restart_input: true, check: 'false', input: {file: {paths: ['" + file() + "']}}}"));

            await("it has read the file twice", () -> sink.written.size() >= 2);
        }

        @Test
        void filesAreDeletedWhileAnotherInputGoesOn() throws Exception {
            start("input: {broker: {inputs: [{%s}, generate: {interval: 1h, mapping: root.n = 9}]}}\noutput: {sink: {}}"
                    .formatted(input()));

            await("they are deleted", () -> directory.toFile().list().length == 0);
            assertThat(sink.written).contains(0, 1, 2);
        }

        @Test
        void aFileThatHasGrownSinceItWasReadIsKept() throws Exception {
            sink.holds = n -> true;
            Pipeline pipeline = start("input: {%s}\noutput: {sink: {batching: {count: 100}}}".formatted(input()));
            await("all are read", sink::isHolding);
            Files.writeString(directory.resolve("1.json"), "{\"n\":3}\n", StandardOpenOption.APPEND);
            sink.acceptAll();

            assertThat(pipeline.awaitEnd()).isEmpty();
            assertThat(directory.toFile().list()).containsExactly("1.json");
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
