package dev.weir.consumer;

import org.apache.kafka.common.KafkaException;

/** What the current poll may still expand. */
final class PollAllowance {
    /** Ends a poll. The consumer returns what it has, and comes back to the same record in the next one. */
    static final class Spent extends KafkaException {
        private static final long serialVersionUID = 1;
    }

    final ExpansionLimits limits;
    private long usedBytes;

    PollAllowance(ExpansionLimits limits) {
        this.limits = limits;
    }

    void renew() {
        usedBytes = 0;
    }

    boolean hasRoomFor(long bytes) {
        return usedBytes == 0 || usedBytes + bytes <= limits.pollBytes();
    }

    boolean tryTake(long bytes) {
        boolean fits = hasRoomFor(bytes);
        usedBytes += fits ? bytes : 0;
        return fits;
    }
}
