package dev.weir.connectors.basic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadUntilTest {
    private static List<String> read(String yaml) throws InterruptedException {
        try (var tester = new ComponentTester()) {
            return tester.read(yaml).stream()
                    .flatMap(List::stream)
                    .map(message -> message.text() + message.metadata().getOrDefault("benthos_read_until", ""))
                    .toList();
        }
    }

    @Test
    void itEndsWithTheMessageThatPassesAndASequenceGoesOn() throws InterruptedException {
        assertThat(read("""
                sequence:
                  inputs:
                    - read_until:
                        check: this == 30
                        input:
                          generate: {interval: "", mapping: root = counter()}
                          processors: [mapping: root = this * 10]
                    - generate: {count: 1, mapping: root = "after"}""")).containsExactly("10", "20", "30final", "after");
    }

    @Test
    void itEndsWhenNothingComes() throws InterruptedException {
        assertThat(read("read_until: {idle_timeout: 1s, input: {generate: {interval: 1h, mapping: root = 1}}}"))
                .containsExactly("1");
    }

    @Test
    void anInputThatEndsIsReadAgainIfItIsToRestart(@TempDir Path directory) throws Exception {
        Path file = Files.writeString(directory.resolve("lines"), "a\nb\n");
        String yaml =
                "read_until: {check: counter() == 5, restart_input: %s, input: {file: {paths: ['" + file + "']}}}";
        assertThat(read(yaml.formatted(false))).containsExactly("a", "b");
        assertThat(read(yaml.formatted(true))).containsExactly("a", "b", "a", "b", "afinal");
    }

    @Test
    void itNeedsACondition() {
        assertThatThrownBy(() -> read("read_until: {input: {stdin: {}}}"))
                .hasMessageContaining("give check or idle_timeout");
    }

    @Test
    void inprocAcceptsAMessageOnlyOnceTheOtherPipelineHasWrittenIt(@TempDir Path directory) throws Exception {
        Path file = directory.resolve("out");
        try (Pipeline sender = PipelineConfig.fromText("""
                input: {generate: {interval: "", count: 200, mapping: root = counter()}}
                pipeline: {ordering: partition}
                output: {inproc: numbers}""").load().start()) {
            try (Pipeline refuser = PipelineConfig.fromText("input: {inproc: numbers}\noutput: {reject: full}")
                    .load()
                    .start()) {
                while (refuser.count("output_error") == 0) {
                    Thread.sleep(10);
                }
                assertThat(sender.count("output_sent")).isZero();
            }
            try (Pipeline writer = PipelineConfig.fromText(
                            "input: {inproc: numbers}\noutput: {file: {path: '" + file + "'}}")
                    .load()
                    .start()) {
                assertThat(sender.awaitEnd()).isEmpty();
                assertThat(writer.count("output_sent")).isEqualTo(200);
                assertThat(Files.readAllLines(file))
                        .isEqualTo(IntStream.rangeClosed(1, 200)
                                .mapToObj(Integer::toString)
                                .toList());
            }
        }
    }
}
