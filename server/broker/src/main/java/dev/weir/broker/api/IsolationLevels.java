package dev.weir.broker.api;

import org.apache.kafka.common.IsolationLevel;

/** Reads the isolation level of a Fetch or ListOffsets request. */
public final class IsolationLevels {
    private IsolationLevels() {}

    public static IsolationLevel of(byte sent) {
        return sent == IsolationLevel.READ_COMMITTED.id()
                ? IsolationLevel.READ_COMMITTED
                : IsolationLevel.READ_UNCOMMITTED;
    }
}
