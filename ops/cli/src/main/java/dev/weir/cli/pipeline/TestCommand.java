package dev.weir.cli.pipeline;

import static java.util.Objects.requireNonNull;

import dev.weir.cli.logging.PipelineLog;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Terminal;
import dev.weir.pipeline.ConfigException;
import dev.weir.pipeline.TestResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "test",
        description = "Run the unit tests of pipeline configs. A test that fails gives exit code 1.",
        footerHeading = "%nExamples:%n",
        footer = {"  weir test orders.yaml", "  weir test pipelines/..."})
public final class TestCommand implements Callable<Integer> {
    private static final List<String> SUFFIXES = List.of("_benthos_test", "_bento_test");
    private static final String RECURSIVE = "...";

    @Parameters(
            paramLabel = "PATH",
            arity = "1..*",
            description =
                    "A config, its NAME_benthos_test.yaml or NAME_bento_test.yaml, a directory of them, or DIR/... for all below it.")
    List<Path> paths = new ArrayList<>();

    @Mixin
    ConfigOptions options = new ConfigOptions();

    private final Terminal terminal;
    private int passed;
    private int failed;
    private boolean unreadable;

    public TestCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        PipelineLog.warningsOnly();
        for (Path file : paths.stream()
                .flatMap(TestCommand::filesAt)
                .flatMap(TestCommand::withItsTests)
                .distinct()
                .toList()) {
            try {
                options.loaderFor(renamed(file, ""), terminal).test(file).forEach(result -> report(file, result));
            } catch (ConfigException e) {
                e.problems().forEach(problem -> terminal.note(problem.toString()));
                unreadable = true;
            }
        }
        if (passed + failed == 0 && !unreadable) {
            throw CommandFailure.usage(
                    "No tests were found. They stand under 'tests', in a config or in its NAME_benthos_test.yaml.");
        }
        OutputLines.print(terminal, passed + " passed, " + failed + " failed");
        return unreadable ? CommandFailure.WRONG_USAGE : failed > 0 ? CommandFailure.FAILED : 0;
    }

    private void report(Path file, TestResult result) {
        boolean ok = result.failures().isEmpty();
        passed += ok ? 1 : 0;
        failed += ok ? 0 : 1;
        OutputLines.print(terminal, (ok ? "ok   " : "FAIL ") + file + ": " + result.name());
        result.failures().forEach(failure -> OutputLines.print(terminal, "     " + failure));
    }

    private static Stream<Path> filesAt(Path path) {
        boolean recursive = path.endsWith(RECURSIVE);
        Path start = recursive ? path.resolveSibling("") : path;
        if (!Files.isDirectory(start)) {
            return Stream.of(start);
        }
        try (Stream<Path> files = Files.walk(start, recursive ? Integer.MAX_VALUE : 1)) {
            return files
                    .filter(file -> Files.isRegularFile(file)
                            && String.valueOf(file.getFileName()).matches("[^.].*\\.ya?ml"))
                    .sorted()
                    .toList()
                    .stream();
        } catch (IOException e) {
            throw CommandFailure.unreadable(start, e);
        } catch (UncheckedIOException e) {
            throw CommandFailure.unreadable(start, requireNonNull(e.getCause()));
        }
    }

    private static Stream<Path> withItsTests(Path file) {
        return Stream.concat(
                Stream.of(file),
                SUFFIXES.stream().map(suffix -> renamed(file, suffix)).filter(Files::exists));
    }

    /** From either of a config and its tests, the one with this suffix. */
    private static Path renamed(Path file, String suffix) {
        return file.resolveSibling(String.valueOf(file.getFileName())
                .replaceFirst("(?:" + String.join("|", SUFFIXES) + ")?(\\.[^.]*)$", suffix + "$1"));
    }
}
