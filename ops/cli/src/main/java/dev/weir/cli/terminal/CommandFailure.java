package dev.weir.cli.terminal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** Ends a command with a message for the user and no stack trace. */
public final class CommandFailure extends RuntimeException {
    public static final int FAILED = 1;
    public static final int WRONG_USAGE = 2;

    private static final long serialVersionUID = 1L;

    private final int exitCode;
    private final transient List<String> lines;

    private CommandFailure(int exitCode, List<String> lines) {
        super(String.join("\n", lines));
        this.exitCode = exitCode;
        this.lines = List.copyOf(lines);
    }

    public static CommandFailure of(String message) {
        return of(List.of(message));
    }

    public static CommandFailure of(List<String> problems) {
        return new CommandFailure(FAILED, problems);
    }

    public static CommandFailure usage(String message) {
        return usage(List.of(message));
    }

    public static CommandFailure usage(List<String> problems) {
        return new CommandFailure(WRONG_USAGE, problems);
    }

    /** A file that the user named cannot be opened. */
    public static CommandFailure unreadable(Path file, IOException cause) {
        String reason = cause.getMessage();
        if (cause instanceof NoSuchFileException) {
            reason = "no such file";
        } else if (cause instanceof AccessDeniedException) {
            reason = "permission denied";
        }
        return usage("Cannot read " + file + ": " + reason);
    }

    public int exitCode() {
        return exitCode;
    }

    public List<String> lines() {
        return lines;
    }
}
