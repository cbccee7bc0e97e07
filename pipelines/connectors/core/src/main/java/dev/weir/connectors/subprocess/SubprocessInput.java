package dev.weir.connectors.subprocess;

import dev.weir.connectors.file.LineScanner;
import dev.weir.connectors.file.SizeLimit;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.api.UnrecoverableException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the lines that a program prints. */
final class SubprocessInput implements Input {
    private static final Field<Boolean> RESTART_ON_EXIT =
            Field.withDefault("restart_on_exit", Type.bool(), "false", "Start the program again when it ends.");

    static final Component COMPONENT = Component.input(
            "subprocess",
            "Runs a program, and makes a message of each line that it prints. Its error output is logged. The input ends when the program does, and with an error unless the exit code is 0. **A program cannot deliver again**, so a crash loses what was read and not yet written.",
            Type.block(
                    ChildProcess.NAME, ChildProcess.ARGS, ChildProcess.CODEC, RESTART_ON_EXIT, ChildProcess.MAX_BUFFER),
            SubprocessInput::new);

    private static final Duration RESTART_PAUSE = Duration.ofMillis(100);

    private final Config config;
    private final Context context;
    private volatile @Nullable ChildProcess child;

    private SubprocessInput(Config config, Context context) {
        this.config = config;
        this.context = context;
    }

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT.withEnd(!config.get(RESTART_ON_EXIT));
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException, UnrecoverableException {
        while (config.get(RESTART_ON_EXIT)) {
            runOnce(intake);
            Thread.sleep(RESTART_PAUSE.toMillis());
        }
        try {
            runOnce(intake);
        } catch (IOException failure) {
            if (!intake.isStopping()) {
                throw new UnrecoverableException(String.valueOf(failure.getMessage()));
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // There is no source to acknowledge to.
    private void runOnce(Intake intake) throws IOException, InterruptedException {
        try (ChildProcess running = ChildProcess.start(config)) {
            child = running;
            Process process = running.process();
            process.getOutputStream().close();
            Thread errors = ChildProcess.follow(
                    process.getErrorStream(), line -> context.logger().warn("{}", line));
            intake.connected();
            new LineScanner("", new SizeLimit(config.get(ChildProcess.MAX_BUFFER), "max_buffer"), false)
                    .scan(process.getInputStream(), message -> intake.submit(List.of(message)));
            if (process.waitFor() != 0) {
                errors.join(1000);
                throw new IOException(config.get(ChildProcess.NAME) + " ended with status " + process.exitValue());
            }
        }
    }

    @Override
    public void close() {
        Optional.ofNullable(child).ifPresent(ChildProcess::close);
    }
}
