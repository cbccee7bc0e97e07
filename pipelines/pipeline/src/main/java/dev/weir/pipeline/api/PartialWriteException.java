package dev.weir.pipeline.api;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** Says which messages of a batch were not written. Those that it does not name are confirmed, and never sent again. */
public final class PartialWriteException extends Exception {
    private static final long serialVersionUID = 1;

    private final TreeMap<Integer, Exception> failures;
    private final int attempted;

    /** Takes at least one failure, by index in the batch. */
    public PartialWriteException(Map<Integer, ? extends Exception> failures) {
        this(failures, Integer.MAX_VALUE);
    }

    /**
     * For an output that stopped before the end of the batch.
     *
     * @param attempted how many messages, from the start of the batch, were tried. The rest count neither as written nor
     *     as failed: they come again in a later batch, and are not passed to a fallback.
     */
    public PartialWriteException(Map<Integer, ? extends Exception> failures, int attempted) {
        super(
                failures.size() + " of the batch failed",
                failures.values().iterator().next(),
                false,
                false);
        this.failures = new TreeMap<>(failures);
        this.attempted = attempted;
    }

    /** The messages before this index were written, this one failed, and the rest were not tried. */
    public static PartialWriteException stoppedAt(int index, Exception cause) {
        return new PartialWriteException(Map.of(index, cause), index + 1);
    }

    public Map<Integer, Exception> failures() {
        return Collections.unmodifiableMap(failures);
    }

    public boolean wasAttempted(int index) {
        return index < attempted;
    }
}
