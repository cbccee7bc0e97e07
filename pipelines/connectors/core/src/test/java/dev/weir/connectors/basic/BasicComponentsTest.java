package dev.weir.connectors.basic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.PartialWriteException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BasicComponentsTest {
    @Test
    void generateMakesExactlyItsCountInBatches() throws InterruptedException {
        assertThat(new ComponentTester()
                        .read("generate: {mapping: root = counter(), count: 5, batch_size: 2, interval: ''}"))
                .map(batch -> batch.stream().map(Message::text).toList())
                .containsExactly(List.of("1", "2"), List.of("3", "4"), List.of("5"));
    }

    private static String counting(String prefix, int count) {
        return "generate: {mapping: 'root = \"%s\" + counter().string()', count: %d, interval: 5ms}"
                .formatted(prefix, count);
    }

    private static List<String> batchesOf(String input) throws InterruptedException {
        return new ComponentTester()
                .read(input).stream()
                        .map(batch -> batch.stream().map(Message::text).collect(Collectors.joining(" ")))
                        .toList();
    }

    @Test
    void aSequenceReadsOneInputAfterAnother() throws InterruptedException {
        assertThat(batchesOf("sequence: {inputs: [%s, sequence: {inputs: [%s, %s]}, %s]}"
                        .formatted(counting("a", 3), counting("b", 2), counting("c", 1), counting("d", 1))))
                .containsExactly("a1", "a2", "a3", "b1", "b2", "c1", "d1");
    }

    @Test
    void aBatchThatIsNotFullDoesNotHoldUpTheNextInput() throws InterruptedException {
        assertThat(batchesOf("batched: {policy: {count: 2}, child: {sequence: {inputs: [%s, %s]}}}"
                        .formatted(counting("a", 3), counting("b", 2))))
                .containsExactly("a1 a2", "a3", "b1 b2");
    }

    @Test
    void aSequenceEndsAtAnInputThatFails(@TempDir Path directory) throws InterruptedException {
        Path written = directory.resolve("written");
        try (Pipeline pipeline = PipelineConfig.fromText(
                        "input: {sequence: {inputs: [%s, file: {paths: ['%s/missing']}, %s]}}\noutput: {file: {path: '%s'}}"
                                .formatted(counting("a", 1), directory, counting("c", 1), written))
                .load()
                .start()) {
            assertThat(pipeline.awaitEnd()).get().asString().contains("missing");
        }
        assertThat(written).hasContent("a1");
    }

    @Test
    void rejectGivesEachMessageItsOwnReason() {
        Output reject = new ComponentTester().output("reject: 'no ${! content() }'");

        assertThatThrownBy(() -> reject.write(List.of(Message.of("a"), Message.of("b"))))
                .isInstanceOfSatisfying(
                        PartialWriteException.class,
                        failure -> assertThat(failure.failures().get(1)).hasMessage("no b"));
    }
}
