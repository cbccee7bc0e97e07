package dev.weir.pipeline.processors;

import static java.util.Objects.requireNonNull;

import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.bloblang.compression.Codecs;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs a program for each message. */
final class CommandProcessor implements Processor {
    private static final int MOST_ERROR_BYTES = 64 << 10;

    private static final Field<Interpolation> NAME =
            Field.required("name", Type.interpolation(), "The program, which is looked for on the `PATH`.");
    private static final Field<Optional<Mapping>> ARGS_MAPPING = Field.optional(
            "args_mapping", Type.mapping(), "Gives an array of arguments. They do not pass through a shell.");

    static final Component COMPONENT = Component.processor(
            "command",
            "Runs a program with the message as its standard input, and replaces the message with its standard output. It sets the metadata `exit_code`, and `command_stderr` to the first 64 KiB of any error output. A message is flagged and keeps its content unless the code is 0.",
            Type.block(NAME, ARGS_MAPPING),
            CommandProcessor::new);

    private final Config config;
    private final Context context;
    private final Processor eachMessage =
            BatchSteps.flatMapping((batch, index) -> List.of(run(commandFor(batch, index), batch.get(index))));
    /** A thread that waits for a pipe cannot be interrupted. */
    private final ExecutorService pipes = Executors.newCachedThreadPool(BatchSteps.daemons("weir-command"));

    private CommandProcessor(Config config, Context context) {
        this.config = config;
        this.context = context;
    }

    @Override
    public List<List<Message>> process(List<Message> batch) throws InterruptedException {
        return eachMessage.process(batch);
    }

    private List<String> commandFor(List<Message> batch, int index) throws IOException {
        List<String> command = new ArrayList<>(List.of(config.get(NAME).text(batch, index)));
        Mapping mapping = config.get(ARGS_MAPPING).orElse(null);
        if (mapping != null) {
            if (!(mapping.query(batch, index) instanceof List<?> arguments)) {
                throw new IOException("args_mapping must give an array");
            }
            arguments.forEach(argument -> command.add(Json.toText(argument)));
        }
        return command;
    }

    private Message run(List<String> command, Message message) throws IOException, InterruptedException {
        byte[] input = message.bytes();
        Process process = new ProcessBuilder(command).start();
        try {
            pipes.execute(() -> feed(process, input));
            Future<byte[]> errors = pipes.submit(() -> startOf(process.getErrorStream()));
            byte[] output = pipes.submit(() -> Codecs.readAll(
                            process.getInputStream(), (int) Math.min(context.byteBudget(), Integer.MAX_VALUE - 16)))
                    .get();
            String errorText = Json.toText(errors.get());
            long code = process.waitFor();
            Message ended = message.withMetadata("exit_code", code);
            if (code != 0) {
                return ended.withError(("the command ended with status " + code + ": " + errorText).strip());
            }
            return (errorText.isEmpty() ? ended : ended.withMetadata("command_stderr", errorText)).withBytes(output);
        } catch (ExecutionException e) {
            throw new IOException(
                    "cannot read the command's output: "
                            + requireNonNull(e.getCause()).getMessage(),
                    e);
        } finally {
            if (process.isAlive()) {
                List<ProcessHandle> children = process.descendants().toList();
                process.toHandle().destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    private void feed(Process process, byte[] input) {
        try (OutputStream in = process.getOutputStream()) {
            in.write(input);
        } catch (IOException closed) {
            context.logger().debug("The command did not read all of its input: {}", context.describe(closed));
        }
    }

    /** The rest is read too, or the program would wait for room in the pipe. */
    private static byte[] startOf(InputStream in) throws IOException {
        byte[] start = in.readNBytes(MOST_ERROR_BYTES);
        in.transferTo(OutputStream.nullOutputStream());
        return start;
    }

    @Override
    public void close() {
        pipes.shutdownNow();
    }
}
