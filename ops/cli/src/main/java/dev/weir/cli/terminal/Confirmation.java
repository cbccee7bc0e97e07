package dev.weir.cli.terminal;

import java.util.List;
import picocli.CommandLine.Option;

/** The {@code --yes} option of every command that asks before it changes something. */
public final class Confirmation {
    @Option(
            names = {"-y", "--yes"},
            order = 40,
            description = "Do not ask first. Without a terminal this is required.")
    boolean yes;

    /** Call it before any work. An answer is never taken from a pipe, whose first line may be anything. */
    public void requireSomeoneToAsk(Terminal terminal) {
        if (!yes && !terminal.interactive().getAsBoolean()) {
            throw CommandFailure.usage("There is no terminal to ask on; give --yes to go ahead without the question");
        }
    }

    /** Returns only if the answer is yes. The lines are shown before the question, and not without it. */
    public void ask(Terminal terminal, List<String> lines, String question) {
        requireSomeoneToAsk(terminal);
        if (!yes) {
            lines.forEach(terminal::note);
            if (!terminal.confirm(question)) {
                throw CommandFailure.of("Nothing was changed");
            }
        }
    }
}
