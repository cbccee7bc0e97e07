package dev.weir.cli.terminal;

import java.io.IOException;

/** The reader of standard output has gone, as {@code head} does. That ends a command but is no failure. */
public final class OutputClosed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private OutputClosed(IOException cause) {
        super(cause);
    }

    /** Tells a closed pipe from a real fault, such as a full disk. Java gives only the system's words to go by. */
    public static RuntimeException orFailure(IOException cause) {
        return String.valueOf(cause.getMessage()).contains("Broken pipe")
                ? new OutputClosed(cause)
                : CommandFailure.of("Cannot write the output: " + cause.getMessage());
    }
}
