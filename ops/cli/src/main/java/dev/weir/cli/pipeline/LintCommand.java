package dev.weir.cli.pipeline;

import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Terminal;
import dev.weir.pipeline.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "lint",
        description = "Report every problem in pipeline configs, and connect to nothing. An error gives exit code 2.",
        footerHeading = "%nExamples:%n",
        footer = {"  weir lint pipelines/*.yaml", "  weir lint -e production.env orders.yaml"})
public final class LintCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", arity = "1..*", description = "Configs in Benthos's YAML.")
    List<Path> files = new ArrayList<>();

    @Mixin
    ConfigOptions options = new ConfigOptions();

    private final Terminal terminal;

    public LintCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        return report(files, file -> options.loaderFor(file, terminal).lint(), terminal);
    }

    static int report(List<Path> files, Function<Path, List<Problem>> lint, Terminal terminal) {
        List<Problem> problems = files.stream()
                .flatMap(file -> lint.apply(file).stream())
                .distinct()
                .toList();
        problems.forEach(problem -> terminal.note(problem.toString()));
        return problems.stream().anyMatch(Problem::isError) ? CommandFailure.WRONG_USAGE : 0;
    }
}
