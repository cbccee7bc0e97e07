package dev.weir.broker.offsets;

import dev.weir.log.partition.TierUsage;
import java.util.List;
import java.util.Optional;

/**
 * Sizes that ListOffsets gives for timestamps that Kafka does not use. That brings {@code weir topic describe} to each
 * partition's leader with a stock client, and under the topic's own ACLs.
 */
enum TierFigure {
    LOCAL_BYTES(-1001),
    REMOTE_BYTES(-1002),
    BACKLOG_BYTES(-1003);

    private static final List<TierFigure> ALL = List.of(values());

    private final long timestamp;

    TierFigure(long timestamp) {
        this.timestamp = timestamp;
    }

    static Optional<TierFigure> askedBy(long timestamp) {
        return ALL.stream().filter(figure -> figure.timestamp == timestamp).findAny();
    }

    long of(TierUsage usage) {
        return switch (this) {
            case LOCAL_BYTES -> usage.localBytes();
            case REMOTE_BYTES -> usage.remoteBytes();
            case BACKLOG_BYTES -> usage.backlogBytes();
        };
    }
}
