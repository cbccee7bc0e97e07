package dev.weir.connectors.subprocess;

import static java.util.Objects.requireNonNull;

import dev.weir.connectors.file.OutputCodec;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Writes lines to a program. */
final class SubprocessOutput implements Output {
    static final Component COMPONENT = Component.output(
            "subprocess",
            "Runs a program, and writes each message to it as a line. What it prints is logged, and it is started again if it ends. **A pipe confirms nothing**, so a message counts as written once the pipe has it, and is lost if the program then fails. When the pipeline stops, the program has 20 seconds to end with the code 0.",
            Type.block(ChildProcess.NAME, ChildProcess.ARGS, ChildProcess.CODEC),
            SubprocessOutput::new);

    private static final OutputCodec LINES = new OutputCodec("\n", false);
    private static final Duration TIME_TO_END = Duration.ofSeconds(20);

    private final Config config;
    private final Context context;
    private volatile @Nullable ChildProcess child;

    private SubprocessOutput(Config config, Context context) {
        this.config = config;
        this.context = context;
    }

    @Override
    public OutputPolicy policy() {
        return OutputPolicy.of(OutputPolicy.Order.KEPT)
                .withInputOrder()
                .withBatching(OutputCodec.WHATEVER_HAS_GATHERED);
    }

    @Override
    public void connect() throws IOException {
        ChildProcess old = child;
        if (old == null || !old.process().isAlive()) {
            if (old != null) {
                context.logger()
                        .warn(
                                "The program ended with status {}, and is started again",
                                old.process().exitValue());
            }
            ChildProcess started = ChildProcess.start(config);
            ChildProcess.follow(
                    started.process().getInputStream(), line -> context.logger().debug("{}", line));
            ChildProcess.follow(
                    started.process().getErrorStream(), line -> context.logger().warn("{}", line));
            child = started;
        }
    }

    @Override
    public void write(List<Message> batch) throws IOException {
        connect();
        ChildProcess running = requireNonNull(child);
        try {
            running.process().getOutputStream().write(LINES.join(batch));
            running.process().getOutputStream().flush();
        } catch (IOException closed) {
            running.close();
            throw new IOException("the program has stopped reading", closed);
        }
    }

    @Override
    public void close() throws IOException {
        try (ChildProcess running = child) {
            if (running == null) {
                return;
            }
            // A write that the program never takes would hold up closing the pipe.
            ChildProcess.inBackground(() -> {
                try {
                    running.process().getOutputStream().close();
                } catch (IOException closedAlready) {
                    // Its exit code says whether that matters.
                }
            });
            if (!running.process().waitFor(TIME_TO_END.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new IOException("the program did not end with its input, and is killed");
            } else if (running.process().exitValue() != 0) {
                throw new IOException(
                        "the program ended with status " + running.process().exitValue());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
