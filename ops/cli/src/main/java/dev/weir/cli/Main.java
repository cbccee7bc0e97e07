package dev.weir.cli;

import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Terminal;
import java.util.concurrent.CompletableFuture;

/** Binds the command to the process: its streams, its signals and its exit code. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Terminal terminal = Terminal.ofProcess();
        var exitCode = new CompletableFuture<Integer>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stopInOrder(terminal, exitCode), "weir-stop"));
        try {
            exitCode.complete(WeirCommand.run(terminal, args));
        } finally {
            exitCode.complete(CommandFailure.FAILED);
        }
        System.exit(exitCode.join());
    }

    private static void stopInOrder(Terminal terminal, CompletableFuture<Integer> exitCode) {
        if (!exitCode.isDone() && terminal.stopRequest().send()) {
            // After a signal the JVM would exit with 128 plus its number, however well the command ended.
            Runtime.getRuntime().halt(exitCode.join());
        }
    }
}
