package dev.weir.pipeline.processors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Message;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CommandProcessorTest {
    private final ComponentTester tester = new ComponentTester();

    @AfterEach
    void close() {
        tester.close();
    }

    private Message run(String fields, String content) throws InterruptedException {
        return tester.processor("command: " + fields)
                .process(List.of(Message.of(content)))
                .get(0)
                .get(0);
    }

    @Test
    void moreThanAPipeHoldsGoesInAndComesOut() throws InterruptedException {
        String large = "é".repeat(1 << 20);
        Message result = run("{name: tee, args_mapping: '[\"/dev/stderr\"]'}", large);
        assertThat(result.text()).isEqualTo(large);
        assertThat(result.metadata())
                .containsEntry("exit_code", 0L)
                .containsEntry("command_stderr", "é".repeat(32 << 10));
    }

    @Test
    void argumentsStayAsTheyAre() throws InterruptedException {
        assertThat(run("{name: echo, args_mapping: '[content(), 1]'}", "$HOME; `id` *")
                        .text())
                .isEqualTo("$HOME; `id` * 1\n");
    }

    @Test
    void aFailureFlagsTheMessageAndKeepsItsContent() throws InterruptedException {
        Message failed = run("{name: sh}", "echo out; echo why >&2; exit 3");
        assertThat(failed.text()).startsWith("echo out");
        assertThat(failed.error()).endsWith("status 3: why");
        assertThat(failed.metadata()).containsEntry("exit_code", 3L);
        assertThat(run("{name: no-such-program}", "").error()).contains("no-such-program");
        assertThat(run("{name: echo, args_mapping: '1'}", "").error()).contains("must give an array");
        assertThat(run("{name: 'yes'}", "").error()).contains("cannot read the command's output");
    }

    @Test
    void anInterruptEndsTheProgram() throws Exception {
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> run("{name: sleep, args_mapping: '[600]'}", ""))
                .isInstanceOf(InterruptedException.class);
        for (ProcessHandle child : ProcessHandle.current().children().toList()) {
            assertThat(child.onExit()).succeedsWithin(Duration.ofSeconds(30));
        }
    }
}
