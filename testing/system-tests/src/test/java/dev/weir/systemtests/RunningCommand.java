package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.cli.WeirCommand;
import dev.weir.cli.terminal.StopRequest;
import dev.weir.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A command that runs in the test's JVM until it is closed, and must then end with exit code 0. */
final class RunningCommand implements AutoCloseable {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final StopRequest stop = new StopRequest();
    private final CompletableFuture<Integer> exitCode;

    RunningCommand(String... arguments) {
        var terminal = new Terminal(
                InputStream.nullInputStream(), out, new PrintStream(err, true, UTF_8), () -> false, Map.of(), stop);
        exitCode = CompletableFuture.supplyAsync(
                () -> WeirCommand.run(terminal, arguments), task -> new Thread(task).start());
    }

    String awaitOut(String pattern) {
        return awaitIn(out, pattern);
    }

    String awaitErr(String pattern) {
        return awaitIn(err, pattern);
    }

    /** Returns the first match. */
    private String awaitIn(ByteArrayOutputStream stream, String pattern) {
        Matcher found = Pattern.compile(pattern).matcher("");
        await().atMost(Topics.PATIENCE)
                .pollInSameThread()
                .untilAsserted(
                        () -> assertThat(found.reset(stream.toString(UTF_8)).find())
                                .as("%s in %s%s", pattern, out, err)
                                .isTrue());
        return found.group();
    }

    @Override
    public void close() {
        stop.send();
        assertThat(exitCode).as("%s", err).succeedsWithin(Topics.PATIENCE).isEqualTo(0);
    }
}
