package dev.weir.connectors.kafka;

import dev.weir.pipeline.api.Context;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;

/** The offsets of partitions that have drained, until the group has taken them. Owned by the polling thread. */
final class FinalCommit {
    private static final Duration COMMIT_TIME = Duration.ofSeconds(4);
    private static final Duration POLL_TIME = Duration.ofMillis(50);

    private final Consumer<?, ?> consumer;
    private final Context context;
    private final Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();

    FinalCommit(Consumer<?, ?> consumer, Context context) {
        this.consumer = consumer;
        this.context = context;
    }

    /** For partitions that go to another member when this returns. It includes what a stop is still trying to commit. */
    void commitNow(Map<TopicPartition, OffsetAndMetadata> drained) {
        offsets.putAll(drained);
        try {
            commit();
        } catch (KafkaException e) {
            giveUp(e);
        }
    }

    /**
     * For a member that stops. It cannot commit in the middle of a rebalance, and only a poll takes it through one, so it
     * polls for nothing until it can, or is interrupted.
     */
    void commitBeforeLeaving(Map<TopicPartition, OffsetAndMetadata> drained) {
        offsets.putAll(drained);
        try {
            while (!offsets.isEmpty()) {
                try {
                    commit();
                } catch (RebalanceInProgressException e) {
                    consumer.pause(consumer.assignment());
                    consumer.poll(POLL_TIME);
                }
            }
        } catch (KafkaException e) {
            giveUp(e);
        }
    }

    /** Another member may have gone beyond them. */
    void giveUp(Exception cause) {
        if (!offsets.isEmpty()) {
            context.logger().warn("The last commit failed, so records will be read again: {}", context.describe(cause));
            offsets.clear();
        }
    }

    private void commit() {
        if (!offsets.isEmpty()) {
            consumer.commitSync(Map.copyOf(offsets), COMMIT_TIME);
            offsets.clear();
        }
    }
}
