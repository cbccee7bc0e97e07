package dev.weir.connectors.file;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.api.UnrecoverableException;
import java.io.IOException;
import java.util.List;

/** Reads standard input until it ends. */
record StdinInput(Scanner scanner, InputPolicy policy) implements Input {
    static final Component COMPONENT = Component.input(
            "stdin",
            "Reads standard input, and ends when it does.",
            Type.block(Scanners.FIELDS),
            (config, context) -> new StdinInput(
                    Scanners.of(config, context),
                    InputPolicy.DEFAULT.withEnd(true).withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS))));

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // There is no source to acknowledge to.
    public void run(Intake intake) throws InterruptedException, UnrecoverableException {
        intake.connected();
        try {
            scanner.forName("").scan(System.in, message -> intake.submit(List.of(message)));
        } catch (IOException failure) {
            throw new UnrecoverableException("Cannot read standard input: " + failure.getMessage());
        }
    }
}
