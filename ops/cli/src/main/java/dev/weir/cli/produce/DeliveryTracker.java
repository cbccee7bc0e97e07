package dev.weir.cli.produce;

import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.CommandFailure;
import java.util.function.Function;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ClusterAuthorizationException;
import org.jspecify.annotations.Nullable;

/** Counts acknowledgements and keeps the failure of the earliest line. The producer's thread writes here too. */
final class DeliveryTracker {
    private final Function<Throwable, String> explain;
    private long acknowledged;
    private long failedLine = Long.MAX_VALUE;
    private @Nullable Exception failure;

    DeliveryTracker(Function<Throwable, String> explain) {
        this.explain = explain;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback gets the outcome.
    void send(Producer<byte[], byte[]> producer, ProducerRecord<byte[], byte[]> record, long line) {
        try {
            producer.send(record, (metadata, e) -> {
                if (e == null) {
                    acknowledge();
                } else {
                    fail(line, e);
                }
            });
        } catch (KafkaException e) {
            fail(line, e);
        }
    }

    private synchronized void acknowledge() {
        acknowledged++;
    }

    synchronized void fail(long line, Exception cause) {
        if (line < failedLine) {
            failedLine = line;
            failure = cause;
        }
    }

    synchronized boolean hasFailure() {
        return failure != null;
    }

    /** The records written, once the producer has closed. Throws if any line failed. */
    synchronized long total() {
        if (failure != null) {
            // A broker refuses a producer id in the name of the cluster, though a right on any topic would do.
            String reason = ClusterClients.hasCause(failure, ClusterAuthorizationException.class)
                    ? "The user may not write to any topic"
                    : explain.apply(failure).replaceFirst("\\.$", "");
            throw CommandFailure.of("Line %d: %s. Records written: %d".formatted(failedLine, reason, acknowledged));
        }
        return acknowledged;
    }
}
