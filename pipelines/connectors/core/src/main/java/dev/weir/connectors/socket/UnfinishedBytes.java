package dev.weir.connectors.socket;

import dev.weir.connectors.file.Scanner;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Bounds what the connections of a server have read of messages that are not yet in the pipeline. At the limit one connection at a
 * time may finish its message, and the others wait unless theirs are short. Safe to use from any thread.
 */
final class UnfinishedBytes {
    /** Bytes are counted in whole steps, so a shorter message never waits. */
    private static final int STEP = 64 << 10;

    private final long limit;
    private final Runnable onWait;
    private long used;
    private @Nullable Metered overdrawn;

    UnfinishedBytes(long limit, Runnable onWait) {
        this.limit = limit;
        this.onWait = onWait;
    }

    void scan(Scanner scanner, InputStream source, Scanner.Sink sink) throws IOException, InterruptedException {
        Metered metered = new Metered(source);
        try {
            scanner.scan(metered, message -> {
                sink.accept(message);
                metered.gaveMessage = true;
            });
        } finally {
            giveBack(metered);
        }
    }

    private synchronized void takeStep(Metered taker) throws InterruptedIOException {
        try {
            while (used >= limit && overdrawn != null && !overdrawn.equals(taker)) {
                onWait.run();
                wait();
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the input is stopping");
        }
        overdrawn = used >= limit ? taker : overdrawn;
        used += STEP;
        taker.taken += STEP;
    }

    private void giveBack(Metered giver) {
        if (giver.taken > 0) {
            synchronized (this) {
                used -= giver.taken;
                giver.taken = 0;
                overdrawn = giver.equals(overdrawn) ? null : overdrawn;
                notifyAll();
            }
        }
    }

    private final class Metered extends FilterInputStream {
        private long read;
        private long taken;
        private boolean gaveMessage;

        Metered(InputStream source) {
            super(source);
        }

        @Override
        public int read() throws IOException {
            awaitRoom();
            read++;
            return in.read();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            awaitRoom();
            int count = in.read(bytes, offset, Math.min(length, STEP));
            read += Math.max(0, count);
            return count;
        }

        /** A scanner lets go of its buffer only when it has handed on every message in that, and reads again. */
        private void awaitRoom() throws InterruptedIOException {
            if (gaveMessage) {
                gaveMessage = false;
                read = 0;
                giveBack(this);
            } else if (read - taken >= STEP) {
                takeStep(this);
            }
        }
    }
}
