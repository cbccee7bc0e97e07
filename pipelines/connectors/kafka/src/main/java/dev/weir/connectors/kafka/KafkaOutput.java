package dev.weir.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import java.io.IOException;
import java.net.ConnectException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Keeps order by stopping at the first record that cannot be sent, and by its producer's order after that. */
final class KafkaOutput implements Output {
    private final Map<String, Object> properties;
    private final RecordTemplate template;
    private final OutputPolicy policy;
    private final boolean failuresAreHandled;
    /** Messages that a broker has refused. They will probably be refused again, so they travel alone. */
    private final Set<Message> suspects = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private @Nullable OrderedProducer producer;
    private boolean closed;
    private volatile boolean wasConnected;

    KafkaOutput(
            Map<String, Object> properties, RecordTemplate template, OutputPolicy policy, boolean failuresAreHandled) {
        this.failuresAreHandled = failuresAreHandled;
        this.properties = properties;
        this.template = template;
        this.policy = policy;
    }

    @Override
    public OutputPolicy policy() {
        return policy;
    }

    @Override
    public Optional<String> address() {
        return Optional.of(String.valueOf(properties.get("bootstrap.servers")));
    }

    @Override
    public void connect() throws IOException, InterruptedException {
        OrderedProducer current = openProducer();
        try {
            Optional<String> topic = template.topic().constant();
            if (topic.isPresent()) {
                current.awaitTopic(topic.get());
            }
            // The producer remembers a topic, so after a timeout it says nothing about the cluster.
            if (topic.isEmpty() || wasConnected) {
                ClusterId.of(properties, (Integer) requireNonNull(properties.get("max.block.ms")));
            }
            wasConnected = true;
        } catch (KafkaException | ExecutionException e) {
            current.close();
            throw new IOException("cannot write to " + properties.get("bootstrap.servers"), e);
        }
    }

    @Override
    public void write(List<Message> batch) throws PartialWriteException, InterruptedException, ConnectException {
        List<Future<RecordMetadata>> receipts = send(batch);
        Map<Integer, Exception> failures = new HashMap<>();
        for (int i = 0; i < receipts.size(); i++) {
            Exception failure = failureOf(receipts.get(i));
            if (failure != null) {
                failures.put(i, failure instanceof TimeoutException ? timedOut(failure) : failure);
                if (failure instanceof ApiException) {
                    suspects.add(batch.get(i));
                }
            }
        }
        if (!failures.isEmpty()) {
            throw new PartialWriteException(failures, receipts.size());
        }
    }

    /** Everything that was acknowledged has been confirmed, so whatever is still buffered was given up. */
    @Override
    public synchronized void close() {
        closed = true;
        if (producer != null) {
            producer.close();
        }
    }

    /** The client's own words blame the topic, also when the whole cluster is down. */
    private Exception timedOut(Exception timeout) {
        String message = "cannot write to " + properties.get("bootstrap.servers");
        // This has connect() find out whether the cluster is down, so that a fallback need not wait for every write to
        // time out.
        Exception named = failuresAreHandled ? new ConnectException(message) : new IOException(message);
        named.initCause(timeout);
        return named;
    }

    private synchronized OrderedProducer openProducer() {
        if (producer == null || (producer.isClosed() && !closed)) {
            producer = new OrderedProducer(properties, !failuresAreHandled);
        }
        return producer;
    }

    private List<Future<RecordMetadata>> send(List<Message> batch) throws InterruptedException, ConnectException {
        OrderedProducer current = openProducer();
        boolean anySuspects = !suspects.isEmpty();
        List<Future<RecordMetadata>> receipts = new ArrayList<>(batch.size());
        for (int i = 0; i < batch.size(); i++) {
            boolean alone = anySuspects && suspects.contains(batch.get(i));
            Future<RecordMetadata> receipt;
            try {
                ProducerRecord<byte[], byte[]> record = template.fill(batch, i);
                receipt = alone ? current.sendAlone(record) : current.send(record);
            } catch (IllegalArgumentException | ArithmeticException | InterruptException e) {
                receipt = CompletableFuture.failedFuture(e);
            } catch (KafkaException | IllegalStateException e) {
                if (i == 0) {
                    // The producer is in a state that it never leaves.
                    current.close();
                    throw (ConnectException) new ConnectException("the producer has failed").initCause(e);
                }
                receipt = CompletableFuture.failedFuture(e);
            }
            receipts.add(receipt);
            if ((alone || receipt.isDone()) && failureOf(receipt) != null) {
                break;
            }
        }
        return receipts;
    }

    private static @Nullable Exception failureOf(Future<RecordMetadata> receipt) throws InterruptedException {
        try {
            receipt.get();
            return null;
        } catch (ExecutionException e) {
            return e.getCause() instanceof Exception cause ? cause : e;
        }
    }
}
