package dev.weir.bench.workload;

import dev.weir.harness.Clients;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerConfig;

/** Small transactions, of which some abort, and a reader that must see exactly the others. */
final class TransactionCheck implements AutoCloseable {
    private static final int PARTITIONS = 4;
    private static final int ABORT_EVERY = 5;
    private static final Map<String, String> BOUNDED = Map.of("segment.bytes", "32768", "retention.bytes", "131072");

    private final RecordScript script;
    private final ScriptWriter writer;
    private final Consumer<byte[], byte[]> reader;

    TransactionCheck(Clients clients) throws ExecutionException, InterruptedException {
        script = new RecordScript(clients.createTopic("ledger", PARTITIONS, BOUNDED), 100);
        writer = new ScriptWriter(clients, script, Map.of(ProducerConfig.TRANSACTIONAL_ID_CONFIG, "ledger"));
        reader = clients.consumer(Map.of(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed"));
        reader.assign(script.partitions());
    }

    void transact() {
        int first = writer.sent();
        if (first / PARTITIONS % ABORT_EVERY == 0) {
            writer.abort(PARTITIONS);
            return;
        }
        writer.commit(PARTITIONS);
        Set<Integer> awaited =
                IntStream.range(first, writer.sent()).boxed().collect(Collectors.toCollection(HashSet::new));
        long deadlineNanos = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        while (!awaited.isEmpty()) {
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new IllegalStateException("The committed records " + awaited + " did not come");
            }
            for (ConsumerRecord<byte[], byte[]> record : reader.poll(Duration.ofSeconds(1))) {
                if (!awaited.remove(script.checkCopy(record))) {
                    throw new IllegalStateException(
                            "Record " + script.checkCopy(record) + " was aborted, or came twice");
                }
            }
        }
    }

    @Override
    public void close() {
        writer.close();
        reader.close(CloseOptions.timeout(Duration.ZERO));
    }
}
