package dev.weir.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Keeps order by stopping at the first record that cannot be sent, and by the producer's own order after that. */
final class KafkaOutput implements Output {
    private final Map<String, Object> properties;
    private final RecordTemplate template;
    private final OutputPolicy policy;
    private volatile @Nullable Producer<byte[], byte[]> producer;

    KafkaOutput(Map<String, Object> properties, RecordTemplate template, OutputPolicy policy) {
        this.properties = properties;
        this.template = template;
        this.policy = policy;
    }

    @Override
    public OutputPolicy policy() {
        return policy;
    }

    @Override
    public void connect() throws IOException, InterruptedException {
        close();
        var fresh = new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
        producer = fresh;
        try {
            Optional<String> topic = template.topic().constant();
            if (topic.isPresent()) {
                fresh.partitionsFor(topic.get());
            } else {
                askForClusterId();
            }
        } catch (KafkaException | ExecutionException e) {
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
                failures.put(i, failure);
            }
        }
        if (!failures.isEmpty()) {
            throw new PartialWriteException(failures, receipts.size());
        }
    }

    /** Everything that was acknowledged has been confirmed, so whatever is still buffered was given up. */
    @Override
    public void close() {
        Producer<byte[], byte[]> current = producer;
        if (current != null) {
            current.close(Duration.ZERO);
        }
    }

    private List<Future<RecordMetadata>> send(List<Message> batch) throws InterruptedException, ConnectException {
        Producer<byte[], byte[]> current = requireNonNull(producer);
        List<Future<RecordMetadata>> receipts = new ArrayList<>(batch.size());
        for (int i = 0; i < batch.size(); i++) {
            Future<RecordMetadata> receipt;
            try {
                receipt = current.send(template.fill(batch, i));
            } catch (IllegalArgumentException | ArithmeticException | InterruptException e) {
                receipt = CompletableFuture.failedFuture(e);
            } catch (KafkaException | IllegalStateException e) {
                if (i == 0) {
                    // The producer is in a state that it never leaves.
                    throw (ConnectException) new ConnectException("the producer has failed").initCause(e);
                }
                receipt = CompletableFuture.failedFuture(e);
            }
            receipts.add(receipt);
            if (receipt.isDone() && failureOf(receipt) != null) {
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

    private void askForClusterId() throws ExecutionException, InterruptedException {
        Map<String, Object> shared = new HashMap<>(properties);
        shared.keySet().retainAll(AdminClientConfig.configNames());
        Admin admin = Admin.create(shared);
        try {
            var options = new DescribeClusterOptions().timeoutMs((Integer) properties.get("max.block.ms"));
            admin.describeCluster(options).clusterId().get();
        } finally {
            admin.close(Duration.ZERO);
        }
    }
}
