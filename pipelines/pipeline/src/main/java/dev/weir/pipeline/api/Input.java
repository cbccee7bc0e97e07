package dev.weir.pipeline.api;

import java.io.IOException;

/** Reads messages from somewhere and hands them to the pipeline. */
@FunctionalInterface
public interface Input extends AutoCloseable {
    /** Read once, when the pipeline starts. */
    default InputPolicy policy() {
        return InputPolicy.DEFAULT;
    }

    /**
     * Connects, calls {@link Intake#connected}, and reads, on a thread of its own. Returning ends the input; the pipeline
     * ends when every input has, and all that they read is written.
     *
     * <p>To stop the input the engine interrupts this thread, and does not wait for it. A {@linkplain
     * InputPolicy#withCheckpoints checkpointed} input is not interrupted: it watches {@link Intake#isStopping}, revokes
     * its partitions, commits, and returns.
     *
     * @throws UnrecoverableException to end the pipeline with a failure, once what was read has been written
     * @throws Exception to be logged, after which this method is called again, with backoff
     */
    void run(Intake intake) throws Exception;

    /** Called when the pipeline has drained, so a server can answer its last requests first. */
    @Override
    default void close() throws IOException {}
}
