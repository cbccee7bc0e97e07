package dev.weir.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedReader;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * A command's surroundings.
 *
 * @param out unbuffered and, unlike {@code System.out}, not silent about failures
 * @param interactive whether a person is at both {@code in} and {@code out}
 */
public record Terminal(
        InputStream in,
        OutputStream out,
        PrintStream err,
        BooleanSupplier interactive,
        Map<String, String> environment,
        StopRequest stopRequest) {

    public static Terminal ofProcess() {
        return new Terminal(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                System.err,
                Terminal::hasConsole,
                System.getenv(),
                new StopRequest());
    }

    /** Writes to standard output. Throws {@link OutputClosed} or {@link CommandFailure}. */
    public void write(byte[] bytes) {
        try {
            out.write(bytes);
        } catch (IOException e) {
            throw OutputClosed.orFailure(e);
        }
    }

    /** Writes one line to standard error. */
    public void note(String line) {
        err.println(Printable.escape(line));
    }

    boolean confirm(String question) {
        err.print(Printable.escape(question) + " [y/N] ");
        err.flush();
        return Set.of("y", "yes").contains(readLine("answer").strip().toLowerCase(Locale.ROOT));
    }

    /** Asks a person twice, without echo. Otherwise it takes the first line of standard input. */
    public String readSecret(String prompt) {
        Console console = interactive.getAsBoolean() && hasConsole() ? System.console() : null;
        if (console != null) {
            char[] first = console.readPassword("%s: ", Printable.escape(prompt));
            if (first == null || !Arrays.equals(first, console.readPassword("Again: "))) {
                throw CommandFailure.usage("The two passwords differ");
            }
            return new String(first);
        }
        return readLine("password");
    }

    private String readLine(String what) {
        try {
            return requireNonNullElse(new BufferedReader(new InputStreamReader(in, UTF_8)).readLine(), "");
        } catch (IOException e) {
            throw CommandFailure.of("Cannot read the " + what + ": " + e.getMessage());
        }
    }

    @SuppressWarnings("SystemConsoleNull") // Java 17 has no other test; the later one is made by reflection.
    private static boolean hasConsole() {
        Console console = System.console();
        if (console == null || Runtime.version().feature() < 22) {
            return console != null;
        }
        try {
            return (Boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Console.isTerminal is missing", e);
        }
    }
}
