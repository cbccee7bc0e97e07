package dev.weir.lag.source;

import dev.weir.lag.LagUnavailableException;
import java.util.OptionalLong;

/** Both methods block, are called by one thread, and throw {@link LagUnavailableException} if they learn nothing. */
public interface LagSource {
    /** Offsets alone. This is called every few seconds to measure rates, so it must be cheap. */
    ClusterPositions positions();

    /** The time now, if {@link #positions} would say what it last did. A source that cannot tell cheaply gives nothing. */
    default OptionalLong unchangedAtNanos() {
        return OptionalLong.empty();
    }

    /**
     * Offsets, and what lies beyond each commit. Start offsets must be read before commits and end offsets after them:
     * in any other order a quick reader appears to have lost records, or to be ahead of the writer.
     */
    LagObservation observe();

    /** Callable from any thread: asks a call that is under way to end soon. No further call will be made. */
    default void abort() {}
}
