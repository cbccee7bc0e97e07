package dev.weir.cli.pipeline;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.bloblang.MappingResult;
import dev.weir.bloblang.MessageView;
import dev.weir.cli.produce.BadLine;
import dev.weir.cli.produce.LineReader;
import dev.weir.cli.terminal.Failure;
import dev.weir.cli.terminal.OutputClosed;
import dev.weir.cli.terminal.Terminal;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "blobl",
        description = "Map each line of standard input, and print one result a line: strings raw, the rest as JSON.",
        footerHeading = "%nExamples:%n",
        footer = "  weir blobl 'root = this.place.uppercase()' < earthquakes.jsonl")
public final class BloblCommand implements Callable<Integer> {
    private static final int MAX_LINE_BYTES = 64 << 20;

    @Parameters(paramLabel = "MAPPING", description = "A Bloblang mapping.")
    String source = "";

    private final Terminal terminal;

    public BloblCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** A line that fails is reported, and the rest go on. */
    @Override
    public Integer call() {
        Mapping mapping;
        try {
            mapping = Mapping.compile(source);
        } catch (BloblangException mistake) {
            throw Failure.usage("The mapping does not compile: " + mistake.getMessage());
        }
        LineReader lines = new LineReader(terminal.in(), MAX_LINE_BYTES);
        int exitCode = 0;
        try {
            for (byte[] line; (line = lines.next()) != null; ) {
                try {
                    print(mapping.map(List.of(MessageView.of(line)), 0), line);
                } catch (BloblangException failure) {
                    terminal.note("weir: input line " + lines.lineNumber() + ": " + failure.getMessage());
                    exitCode = Failure.FAILED;
                }
            }
        } catch (IOException | BadLine failure) {
            throw Failure.of("input line " + lines.lineNumber() + ": " + failure.getMessage());
        }
        return exitCode;
    }

    private void print(MappingResult result, byte[] line) {
        if (result.isDeleted()) {
            return;
        }
        byte[] content = result.hasValue() ? Json.toBytes(result.value()) : line;
        byte[] printed = Arrays.copyOf(content, content.length + 1);
        printed[content.length] = '\n';
        try {
            terminal.out().write(printed);
        } catch (IOException failure) {
            throw OutputClosed.orFailure(failure);
        }
    }
}
