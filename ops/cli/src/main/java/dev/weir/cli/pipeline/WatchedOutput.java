package dev.weir.cli.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.terminal.OutputClosed;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.concurrent.CompletableFuture;

/** Stands in for {@code System.out} while a pipeline runs, and notices what that would keep to itself. */
final class WatchedOutput extends OutputStream {
    private final OutputStream target;
    private final PrintStream original = System.out;
    private final CompletableFuture<RuntimeException> broken = new CompletableFuture<>();

    WatchedOutput(OutputStream target) {
        this.target = target;
        System.setOut(new PrintStream(this, false, UTF_8));
    }

    /** Completes with what the command should end by. */
    CompletableFuture<RuntimeException> broken() {
        return broken;
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            target.write(bytes, offset, length);
        } catch (IOException e) {
            broken.complete(OutputClosed.orFailure(e));
            throw e;
        }
    }

    /** A broken stream stays in place, so that what the pipeline still writes goes on failing. */
    @Override
    public void close() {
        if (!broken.isDone()) {
            System.setOut(original);
        }
    }
}
