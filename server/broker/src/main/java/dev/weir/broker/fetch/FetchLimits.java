package dev.weir.broker.fetch;

import org.apache.kafka.common.IsolationLevel;

/** A worker returns once it has {@code minBytes}, and reads no more than {@code maxBytes} or than the isolation shows. */
record FetchLimits(int minBytes, int maxBytes, IsolationLevel isolation) {
    static final int AT_ONCE = 0;

    FetchLimits atOnce() {
        return new FetchLimits(AT_ONCE, maxBytes, isolation);
    }
}
