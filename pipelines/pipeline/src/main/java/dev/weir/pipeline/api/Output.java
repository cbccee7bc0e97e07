package dev.weir.pipeline.api;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Writes batches somewhere. The engine forms the batches, keeps keys in order, and retries what fails. */
public interface Output extends AutoCloseable {
    /** Read once, when the pipeline starts. */
    OutputPolicy policy();

    /** Where it writes, such as {@code kafka-1:9092}, for logs and the console. It must hold no secret. */
    default Optional<String> address() {
        return Optional.empty();
    }

    /**
     * Called before the first write, and again until it succeeds; never by two threads at once. The pipeline is not
     * ready until then, and writes fail with this method's exception.
     */
    default void connect() throws Exception {}

    /**
     * Returns once the destination has confirmed every message. Up to {@link OutputPolicy#maxInFlight} threads call this
     * at once, never with the same key. An interrupt asks it to give up.
     *
     * @throws PartialWriteException if only some messages failed
     * @throws java.net.ConnectException to fail the batch and have {@link #connect} called again, which it
     *     also does as one of the failures of a partial write. While connecting fails, a {@code fallback} skips this output.
     * @throws Exception if the whole batch failed
     */
    void write(List<Message> batch) throws Exception;

    /** Writes that outlasted the shutdown deadline have been interrupted, but may not yet have returned. */
    @Override
    default void close() throws IOException {}
}
