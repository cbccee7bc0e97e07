package dev.weir.connectors.kafka;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * A producer that lets no record pass one that was refused. The client keeps order through its own retries, but when a
 * broker refuses a batch for good it carries on with the batches behind it. Only closing it stops that.
 */
final class OrderedProducer {
    private final Producer<byte[], byte[]> producer;
    private final boolean stopsAtRefusal;
    private volatile boolean closed;

    /** {@code stopsAtRefusal} is false if refused records go elsewhere, where nothing here can pass them */
    OrderedProducer(Map<String, Object> properties, boolean stopsAtRefusal) {
        this.producer = new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
        this.stopsAtRefusal = stopsAtRefusal;
    }

    void awaitTopic(String topic) {
        producer.partitionsFor(topic);
    }

    /** For a caller that goes on to send more without waiting. */
    Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record) {
        Thread caller = Thread.currentThread();
        return producer.send(record, (metadata, failure) -> {
            // A refusal on the caller's own thread comes before it can send anything else.
            if (failure != null && stopsAtRefusal && !Thread.currentThread().equals(caller)) {
                close();
            }
        });
    }

    /** For a caller that waits for the outcome before it sends more, so that a refusal disturbs nobody else. */
    Future<RecordMetadata> sendAlone(ProducerRecord<byte[], byte[]> record) {
        return producer.send(record);
    }

    boolean isClosed() {
        return closed;
    }

    /** Whatever is not yet confirmed fails. */
    void close() {
        if (!closed) {
            closed = true;
            producer.close(Duration.ZERO);
        }
    }
}
