package dev.weir.bench.workload;

import dev.weir.harness.Clients;
import java.time.Duration;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A compacted topic whose keys are written over and over. */
final class CompactedTopic implements AutoCloseable {
    private static final int PARTITIONS = 4;
    private static final int KEYS = 1000;
    private static final Map<String, String> SETTINGS = Map.of("cleanup.policy", "compact", "segment.bytes", "65536");

    private final Clients clients;
    private final RecordScript script;
    private final ScriptWriter writer;
    private int recordsKept;

    CompactedTopic(Clients clients) throws ExecutionException, InterruptedException {
        this.clients = clients;
        script = new RecordScript(clients.createTopic("table", PARTITIONS, SETTINGS), 100, KEYS);
        writer = new ScriptWriter(clients, script, Map.of());
    }

    /** Writes every key again, and then reads all that the topic has, which must end with those records. */
    void rewriteAndRead() {
        int first = writer.sent();
        writer.write(KEYS);
        try (var reader = clients.consumer(Map.of())) {
            reader.assign(script.partitions());
            recordsKept = 0;
            long deadlineNanos = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
            for (BitSet latest = new BitSet(); latest.cardinality() < KEYS; ) {
                if (System.nanoTime() - deadlineNanos > 0) {
                    throw new IllegalStateException("Only " + latest.cardinality() + " keys have their latest record");
                }
                for (ConsumerRecord<byte[], byte[]> record : reader.poll(Duration.ofSeconds(1))) {
                    recordsKept++;
                    int number = script.check(record);
                    if (number >= first) {
                        latest.set(number - first);
                    }
                }
            }
        }
    }

    /** As of the last reading. */
    double percentKept() {
        return 100.0 * recordsKept / writer.sent();
    }

    @Override
    public void close() {
        writer.close();
    }
}
