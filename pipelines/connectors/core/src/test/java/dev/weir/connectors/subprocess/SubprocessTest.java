package dev.weir.connectors.subprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Message;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SubprocessTest {
    private static List<String> process(String fields, String... texts) throws InterruptedException {
        try (var tester = new ComponentTester()) {
            return tester
                    .processor("subprocess: {" + fields + "}")
                    .process(Stream.of(texts).map(Message::of).toList())
                    .get(0)
                    .stream()
                    .map(message -> message.error() == null ? message.text() : "error: " + message.error())
                    .toList();
        }
    }

    @ParameterizedTest
    @EnumSource(Framing.class)
    void eachFramingGivesBackWhatWasSent(Framing framing) throws InterruptedException {
        String[] texts = {"a", "", "two\nlines\n", "x".repeat(1 << 20)};
        assertThat(process("name: cat, codec_send: %1$s, codec_recv: %1$s".formatted(framing), texts))
                .containsExactly(texts);
    }

    @Test
    void errorOutputFlagsOneMessageAndAProgramThatEndsIsStartedAgain() throws InterruptedException {
        String script =
                "n=0; while read l; do n=$((n+1)); case $l in bad) echo no good >&2;; die) echo dying >&2; exit 3;; *) echo $l$n;; esac; done";
        assertThat(process("name: sh, args: [-c, '" + script + "']", "a", "bad", "b", "die", "c"))
                .containsExactly("a1", "error: no good", "b1", "error: dying; the program has ended", "c1");
    }

    @Test
    void aLateAnswerIsNotTakenForThatOfTheNextMessage() throws InterruptedException {
        String script =
                "while read l; do if [ $l = slow ]; then echo busy >&2; read next; echo to-$l; l=$next; fi; echo to-$l; done";
        assertThat(process("name: sh, args: [-c, '" + script + "']", "a", "slow", "b", "c"))
                .containsExactly("to-a", "error: busy", "to-b", "to-c");
    }

    @Test
    void anAnswerThatIsTooLongIsAnErrorOfItsMessageAlone() throws InterruptedException {
        assertThat(process("name: cat, max_buffer: 10", "x".repeat(11), "fits"))
                .satisfiesExactly(
                        first -> assertThat(first).contains("raise max_buffer"),
                        second -> assertThat(second).isEqualTo("fits"));
    }

    @Test
    void theInputReadsLinesAndItsArgumentsStayText() throws InterruptedException {
        try (var tester = new ComponentTester()) {
            assertThat(tester.read("subprocess: {name: printf, args: ['%s\\n', '$(id); *', b]}"))
                    .extracting(batch -> batch.get(0).text())
                    .containsExactly("$(id); *", "b");
            assertThat(
                            tester.read(
                                    "read_until: {check: counter() == 3, input: {subprocess: {name: echo, args: [a], restart_on_exit: true}}}"))
                    .hasSize(3);
            assertThat(
                            tester.read(
                                    "read_until: {check: 'true', input: {subprocess: {name: sh, args: [-c, 'echo a; sleep 600']}}}"))
                    .hasSize(1);
            assertThatThrownBy(() -> tester.read("subprocess: {name: sh, args: [-c, exit 4]}"))
                    .hasMessageContaining("sh ended with status 4");
        }
    }

    @Test
    void theOutputWaitsForItsProgramAndReportsItsFailure(@TempDir Path directory) throws Exception {
        Path file = directory.resolve("sorted");
        try (var tester = new ComponentTester()) {
            tester.output("subprocess: {name: sort, args: [-o, '" + file + "']}")
                    .write(List.of(Message.of("b"), Message.of("a")));
        }
        assertThat(file).hasContent("a\nb\n");

        var tester = new ComponentTester();
        tester.output("subprocess: {name: sh, args: [-c, 'cat >/dev/null; exit 5']}")
                .write(List.of(Message.of("a")));
        assertThatThrownBy(tester::close).hasMessageContaining("ended with status 5");
    }
}
