package dev.weir.pipeline.flow;

import java.util.Optional;

/** A stage in which batches wait. */
public interface BufferingStage {
    /** Stops waiting for batches to fill, for the messages that are here now. */
    default void flush(FlushTrigger why) {}

    /** No partition that is open will send anything more. Another may yet be opened. */
    default void inputsEnded() {}

    /** Forfeits whatever is cancelled and not running. */
    void purge();

    /** Interrupts running work that includes something cancelled. */
    default void interruptCancelled() {}

    /** What the batches here are waiting for, if there are any. */
    default Optional<String> waitingFor() {
        return Optional.empty();
    }
}
