package dev.weir.cli.pipeline;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.bloblang.MappingResult;
import dev.weir.bloblang.MessageView;
import dev.weir.cli.produce.BadLine;
import dev.weir.cli.produce.LineReader;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "blobl",
        description = "Map each line of standard input, and print one result a line: strings raw, the rest as JSON.",
        footerHeading = "%nExamples:%n",
        footer = "  weir blobl 'root = this.place.uppercase()' < earthquakes.jsonl")
public final class BloblCommand implements Callable<Integer> {
    private static final int MAX_LINE_BYTES = 64 << 20;
    private static final int MOST_UNPRINTED_BYTES = 64 << 10;

    @Parameters(paramLabel = "MAPPING", arity = "0..1", description = "A Bloblang mapping.")
    @Nullable
    String source;

    @Option(
            names = "--examples",
            paramLabel = "FILE",
            description = "In place of a mapping: run a file of examples, and print how many pass.")
    @Nullable
    Path examples;

    private final Terminal terminal;
    private final ByteArrayOutputStream unprinted = new ByteArrayOutputStream();

    public BloblCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** A line that fails is reported, and the rest go on. */
    @Override
    public Integer call() {
        if (examples != null && source == null) {
            return ExampleChecker.check(examples, terminal) ? 0 : CommandFailure.FAILED;
        } else if (source == null || examples != null) {
            throw CommandFailure.usage("Give either a MAPPING or --examples FILE.");
        }
        Mapping mapping;
        try {
            mapping = Mapping.compile(source);
        } catch (BloblangException mistake) {
            throw CommandFailure.usage("The mapping does not compile: " + mistake.getMessage());
        }
        LineReader lines = new LineReader(flushingBeforeReads(), MAX_LINE_BYTES);
        int exitCode = 0;
        try {
            for (byte[] line; (line = lines.next()) != null; ) {
                try {
                    print(mapping.map(List.of(MessageView.of(line)), 0), line);
                } catch (BloblangException failure) {
                    flush();
                    terminal.note("weir: input line " + lines.lineNumber() + ": " + failure.getMessage());
                    exitCode = CommandFailure.FAILED;
                }
            }
        } catch (IOException | BadLine failure) {
            throw CommandFailure.of("input line " + lines.lineNumber() + ": " + failure.getMessage());
        } finally {
            flush();
        }
        return exitCode;
    }

    private void print(MappingResult result, byte[] line) {
        if (result.isDeleted()) {
            return;
        }
        unprinted.writeBytes(result.hasValue() ? Json.toBytes(result.value()) : line);
        unprinted.write('\n');
        if (unprinted.size() >= MOST_UNPRINTED_BYTES) {
            flush();
        }
    }

    /** A read may wait, and whoever writes the input may be waiting for the results so far. */
    private InputStream flushingBeforeReads() {
        return new FilterInputStream(terminal.in()) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                flush();
                return super.read(bytes, offset, length);
            }
        };
    }

    private void flush() {
        if (unprinted.size() > 0) {
            byte[] lines = unprinted.toByteArray();
            unprinted.reset();
            terminal.write(lines);
        }
    }
}
