package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.Checkout;
import dev.weir.harness.Ports;
import dev.weir.harness.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tutorial's commands as they are written, but on free ports. */
class TutorialInterop {
    private static final Pattern COMMANDS = Pattern.compile("(?s)```sh\n(.*?)```");
    private static final Pattern ADDRESS = Pattern.compile("127\\.0\\.0\\.1:\\d+");

    /** So that no node outlives a command that fails. */
    private static final String PROLOGUE =
            "set -eo pipefail; cd \"$0\"; trap 'kill -9 $(jobs -p) 2>/dev/null || true' EXIT\n";

    @Test
    void everyStepDoesWhatThePageSays(@TempDir Path directory) throws Exception {
        Files.createSymbolicLink(directory.resolve("weir"), Checkout.root().resolve("weir"));
        Files.createSymbolicLink(directory.resolve("examples"), Checkout.root().resolve("examples"));
        String page = Files.readString(Checkout.root().resolve("docs/getting-started/tutorial.md"));
        String written =
                COMMANDS.matcher(page).results().map(block -> block.group(1)).collect(Collectors.joining());
        Map<String, String> free = new HashMap<>();
        String script = ADDRESS.matcher(written)
                .replaceAll(address ->
                        free.computeIfAbsent(address.group(), unused -> Ports.LOOPBACK + ":" + Ports.free()));

        String printed = Program.of("bash", "-c", PROLOGUE + script, directory.toString())
                .run()
                .orThrow();

        assertThat(printed.lines().filter(line -> line.matches("felt +quakes .*")))
                .satisfiesExactly(
                        behind -> assertThat(behind).contains("behind"),
                        after -> assertThat(after).contains("caught up"));
        assertThat(printed.lines().map(String::strip)).contains("297");
        assertThat(printed).containsPattern("(?m)^0 +\\d +\\d,\\d,\\d ");
    }
}
