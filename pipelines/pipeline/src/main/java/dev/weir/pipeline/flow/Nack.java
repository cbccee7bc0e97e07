package dev.weir.pipeline.flow;

import java.util.BitSet;

/**
 * Messages that an output did not accept, and that keep their place until they get a verdict.
 *
 * @param indices into the batch of the handler that is told
 * @param attempts how often they have now been refused
 */
public record Nack(BitSet indices, Exception cause, int attempts, Holds holds, Verdict verdict) {
    /** What cannot settle until the verdict. */
    public enum Holds {
        NOTHING,
        LATER_OF_ITS_KEY,
        /** Earlier messages too, because processors have put it ahead of them. */
        EARLIER_TOO
    }

    public interface Verdict {
        /** {@code whenOver} runs once each message has been written, or has been refused again */
        void retry(Runnable whenOver);

        /** The messages count as settled, and their key moves on. */
        void abandon();
    }

    public void retry() {
        verdict.retry(() -> {});
    }

    public void abandon() {
        verdict.abandon();
    }

    public Nack about(BitSet otherIndices) {
        return new Nack(otherIndices, cause, attempts, holds, verdict);
    }

    public Nack holding(Holds more) {
        return new Nack(indices, cause, attempts, more.compareTo(holds) > 0 ? more : holds, verdict);
    }

    public Nack decidedBy(Verdict otherVerdict) {
        return new Nack(indices, cause, attempts, holds, otherVerdict);
    }
}
