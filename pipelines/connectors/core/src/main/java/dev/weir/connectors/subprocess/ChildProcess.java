package dev.weir.connectors.subprocess;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A running program. No interrupt ends a wait for one of its pipes, but killing it does. */
record ChildProcess(Process process) implements AutoCloseable {
    static final Field<String> NAME =
            Field.required("name", Type.string(), "The program, which is looked for on the `PATH`.");
    static final Field<List<String>> ARGS = Field.withDefault(
            "args", Type.listOf(Type.string()), "[]", "Its arguments, which do not pass through a shell.");
    static final Field<Long> MAX_BUFFER =
            Field.withDefault("max_buffer", Type.size(), "16MiB", "A longer message from the program is an error.");
    static final Field<String> CODEC =
            Field.withDefault("codec", Type.choice("lines"), "lines", "A message is a line.");

    private static final int MOST_ERROR_BYTES = 8192;

    static ChildProcess start(Config config) throws IOException {
        return new ChildProcess(new ProcessBuilder(Stream.concat(Stream.of(config.get(NAME)), config.get(ARGS).stream())
                        .toList())
                .start());
    }

    /** Hands on what the program prints there, line by line, on a thread of its own. A long line comes in pieces. */
    static Thread follow(InputStream pipe, Consumer<String> lines) {
        return inBackground(() -> {
            ByteArrayOutputStream line = new ByteArrayOutputStream();
            try (pipe) {
                for (int next = pipe.read(); next >= 0 || line.size() > 0; next = pipe.read()) {
                    if (next >= 0 && next != '\n') {
                        line.write(next);
                    }
                    if (line.size() > 0 && (next < 0 || next == '\n' || line.size() == MOST_ERROR_BYTES)) {
                        lines.accept(line.toString(UTF_8).strip());
                        line.reset();
                    }
                }
            } catch (IOException killed) {
                // Whoever killed it knows why.
            }
        });
    }

    static Thread inBackground(Runnable work) {
        Thread thread = new Thread(work, "weir-subprocess");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Kills it, and the programs that it has started. */
    @Override
    public void close() {
        List<ProcessHandle> children = process.descendants().toList();
        process.toHandle().destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
    }
}
