package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.terminal.Terminal;
import java.util.function.Supplier;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Print the script that completes commands and options in bash and zsh.",
        footerHeading = "%nExamples:%n",
        footer = {"  source <(weir completion)", "  weir completion > /etc/bash_completion.d/weir"})
final class CompletionCommand implements Runnable {
    private final Terminal terminal;
    private final Supplier<CommandLine> wholeTree;

    CompletionCommand(Terminal terminal, Supplier<CommandLine> wholeTree) {
        this.terminal = terminal;
        this.wholeTree = wholeTree;
    }

    @Override
    public void run() {
        terminal.write(AutoComplete.bash("weir", wholeTree.get()).getBytes(UTF_8));
    }
}
