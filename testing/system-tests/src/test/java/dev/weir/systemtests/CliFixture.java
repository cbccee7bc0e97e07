package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.WeirCommand;
import dev.weir.cli.terminal.StopRequest;
import dev.weir.cli.terminal.Terminal;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Program;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Map;

/** Runs client commands inside the test's JVM, which saves starting one for each. */
public record CliFixture(String brokers, String input, boolean interactive) {
    CliFixture(BrokerProcess broker) {
        this(broker.bootstrapServers(), "", false);
    }

    public CliFixture piping(String text) {
        return new CliFixture(brokers, text, false);
    }

    CliFixture typing(String answer) {
        return new CliFixture(brokers, answer + "\n", true);
    }

    /** The arguments are the words of the formatted text. */
    public Program.Result run(String template, Object... values) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        var in = new ByteArrayInputStream(input.getBytes(UTF_8));
        var terminal = new Terminal(
                in, out, new PrintStream(err, true, UTF_8), () -> interactive, Map.of(), new StopRequest());
        int exitCode = WeirCommand.run(terminal, arguments(template, values));
        return new Program.Result(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** For a command that runs until it is stopped. */
    RunningCommand start(String template, Object... values) {
        return new RunningCommand(arguments(template, values));
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency for one test helper.
    private String[] arguments(String template, Object... values) {
        String timeout = template.contains("--timeout") ? "" : " --timeout 60";
        return (template.formatted(values) + timeout + " --brokers " + brokers).split(" ", -1);
    }

    /** The output of a command that must succeed. */
    public String out(String template, Object... values) {
        return run(template, values).orThrow();
    }

    /** The one line of a command that must fail. */
    public String failure(String template, Object... values) {
        Program.Result result = run(template, values);
        assertThat(result.exitCode()).as("exit code of %s", result).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).hasLineCount(1);
        return result.err();
    }
}
