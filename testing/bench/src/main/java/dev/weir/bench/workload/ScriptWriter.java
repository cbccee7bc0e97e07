package dev.weir.bench.workload;

import dev.weir.harness.Clients;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;

/** Sends a script's records in order, with acks=all and idempotence, which are the client's defaults. */
final class ScriptWriter implements AutoCloseable {
    private final RecordScript script;
    private final Producer<byte[], byte[]> producer;
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private final Callback keepFailure = (metadata, e) -> {
        if (e != null) {
            failure.compareAndSet(null, e);
        }
    };
    private int sent;

    ScriptWriter(Clients clients, RecordScript script, Map<String, ?> config) {
        this.script = script;
        this.producer = clients.producer(config);
        if (config.containsKey(ProducerConfig.TRANSACTIONAL_ID_CONFIG)) {
            producer.initTransactions();
        }
    }

    int sent() {
        return sent;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback gets the outcome.
    void sendNext() {
        producer.send(script.record(sent++), keepFailure);
        throwIfFailed();
    }

    /** Sends this many more in one transaction. */
    void commit(int count) {
        producer.beginTransaction();
        for (int i = 0; i < count; i++) {
            sendNext();
        }
        producer.commitTransaction();
    }

    /** Sends this many more in a transaction, and aborts it once the broker has them. */
    void abort(int count) {
        producer.beginTransaction();
        write(count);
        producer.abortTransaction();
    }

    /** Sends this many more and waits until all are acknowledged. */
    void write(int count) {
        for (int i = 0; i < count; i++) {
            sendNext();
        }
        flush();
    }

    void flush() {
        producer.flush();
        throwIfFailed();
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }

    private void throwIfFailed() {
        Exception cause = failure.get();
        if (cause != null) {
            throw new IllegalStateException("A record was not acknowledged", cause);
        }
    }
}
