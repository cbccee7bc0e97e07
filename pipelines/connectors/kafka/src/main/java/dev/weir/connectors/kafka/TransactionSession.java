package dev.weir.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.Attachment;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * The transactions of one run of an input, one after another. Its messages carry it to the outputs. After any failure it
 * takes and commits nothing more: the input runs anew, from the committed offsets and with other transactions, so that
 * no late write of this run can get into one of them.
 */
final class TransactionSession implements AutoCloseable {
    static final Attachment<TransactionSession> ATTACHMENT = Attachment.of(TransactionSession.class);

    private final Producer<byte[], byte[]> producer;
    private final Duration timeout;
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

    private volatile CompletableFuture<Boolean> outcome = new CompletableFuture<>();

    private boolean hasCommitted;

    /** Settles whatever an earlier run with the same id has left open. */
    TransactionSession(Map<String, Object> properties) {
        this.timeout = Duration.ofMillis((Integer) requireNonNull(properties.get("transaction.timeout.ms")));
        this.producer = new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
        try {
            producer.initTransactions();
            producer.beginTransaction();
        } catch (KafkaException e) {
            producer.close(Duration.ZERO);
            throw e;
        }
    }

    /** Whether the transaction that is open now commits. */
    CompletableFuture<Boolean> outcome() {
        return outcome;
    }

    boolean hasCommitted() {
        return hasCommitted;
    }

    Duration timeout() {
        return timeout;
    }

    /** Does not wait, since the commit does. Any thread may call it. */
    void send(ProducerRecord<byte[], byte[]> record) {
        try {
            if (!hasFailed()) {
                var unused = producer.send(record, (metadata, refusal) -> {
                    if (refusal != null) {
                        fail(new IOException("cannot write to the topic " + record.topic(), refusal));
                    }
                });
            }
        } catch (KafkaException | IllegalStateException e) {
            fail(e);
        }
    }

    /** Call when everything derived from the records below these offsets has been sent, and nothing else. */
    void commit(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata member) {
        try {
            if (!hasFailed()) {
                producer.sendOffsetsToTransaction(offsets, member);
                producer.commitTransaction();
                CompletableFuture<Boolean> committed = outcome;
                outcome = new CompletableFuture<>();
                committed.complete(true);
                hasCommitted = true;
                producer.beginTransaction();
            }
        } catch (KafkaException | IllegalStateException e) {
            fail(e);
        }
    }

    void fail(Exception cause) {
        failure.compareAndSet(null, cause);
        outcome.complete(false);
    }

    boolean hasFailed() {
        return failure.get() != null;
    }

    void requireHealthy() throws IOException {
        if (hasFailed()) {
            throw new IOException(
                    "the transaction is given up, and reading goes back to the last commit", failure.get());
        }
    }

    /** Closing aborts an open transaction, if the broker answers in time. */
    @Override
    public void close() {
        fail(new IOException("the input has stopped"));
        producer.close(Duration.ofSeconds(1));
    }
}
