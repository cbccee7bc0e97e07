package dev.weir.cli.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.terminal.Printable;
import dev.weir.cli.terminal.Terminal;

/** Lines on standard output. */
final class OutputLines {
    private OutputLines() {}

    static void print(Terminal terminal, String text) {
        terminal.write((Printable.escape(text) + '\n').getBytes(UTF_8));
    }
}
