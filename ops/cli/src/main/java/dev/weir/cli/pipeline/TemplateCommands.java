package dev.weir.cli.pipeline;

import dev.weir.cli.terminal.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "template",
        description = "Check the templates of pipeline configs.",
        synopsisSubcommandLabel = "COMMAND")
public final class TemplateCommands {
    private TemplateCommands() {}

    public static CommandLine tree(Terminal terminal) {
        return new CommandLine(new TemplateCommands()).addSubcommand(new Lint(terminal));
    }

    @Command(
            name = "lint",
            description = "Report every problem in templates, and run their tests. An error gives exit code 2.",
            footerHeading = "%nExamples:%n",
            footer = "  weir template lint templates/*.yaml")
    static final class Lint implements Callable<Integer> {
        @Parameters(paramLabel = "FILE", arity = "1..*", description = "Templates in Benthos's YAML.")
        List<Path> files = new ArrayList<>();

        @Mixin
        ConfigOptions options = new ConfigOptions();

        private final Terminal terminal;

        Lint(Terminal terminal) {
            this.terminal = terminal;
        }

        @Override
        public Integer call() {
            return LintCommand.report(
                    files, file -> options.loaderFor(file, terminal).lintAsTemplate(), terminal);
        }
    }
}
