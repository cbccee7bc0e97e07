package dev.weir.cli.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.terminal.Printable;
import dev.weir.cli.terminal.Terminal;
import java.util.Arrays;

/** Lines on standard output. */
final class OutputLines {
    private OutputLines() {}

    static void print(Terminal terminal, String text) {
        print(terminal, Printable.escape(text).getBytes(UTF_8));
    }

    static void print(Terminal terminal, byte[] content) {
        byte[] line = Arrays.copyOf(content, content.length + 1);
        line[content.length] = '\n';
        terminal.write(line);
    }
}
