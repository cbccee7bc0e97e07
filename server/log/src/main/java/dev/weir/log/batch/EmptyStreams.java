package dev.weir.log.batch;

import java.io.IOException;

/**
 * Gzip and snappy streams may follow each other in a batch. Their stock decoders call themselves for each empty one, so a
 * long run would overflow the stack of the broker, and of every Java consumer.
 */
final class EmptyStreams {
    static final int MOST_IN_A_ROW = 100;

    private EmptyStreams() {}

    static void checkRun(int inARow) throws IOException {
        if (inARow > MOST_IN_A_ROW) {
            throw new IOException("it has more than " + MOST_IN_A_ROW + " empty streams in a row");
        }
    }
}
