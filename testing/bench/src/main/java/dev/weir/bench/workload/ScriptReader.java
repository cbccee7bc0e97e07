package dev.weir.bench.workload;

import dev.weir.harness.Clients;
import java.time.Duration;
import java.util.Map;
import java.util.function.IntConsumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;

/** A stock consumer that reads a script's partitions from their start. */
final class ScriptReader implements ScriptTailer {
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(60);

    private final RecordScript script;
    private final Consumer<byte[], byte[]> consumer;
    private final long[] nextOffsets;

    ScriptReader(Clients clients, RecordScript script) {
        this(clients, script, Map.of());
    }

    ScriptReader(Clients clients, RecordScript script, Map<String, ?> config) {
        this.script = script;
        this.nextOffsets = new long[script.partitions().size()];
        this.consumer = clients.consumer(config);
        consumer.assign(script.partitions());
        script.partitions().forEach(partition -> consumer.seek(partition, 0));
    }

    @Override
    public void read(int count, IntConsumer listener) {
        for (int left = count; left > 0; ) {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(LONGEST_SILENCE);
            if (records.isEmpty() || records.count() > left) {
                throw new IllegalStateException(
                        "Expected " + left + " more records, but a poll gave " + records.count());
            }
            for (ConsumerRecord<byte[], byte[]> record : records) {
                if (record.offset() != nextOffsets[record.partition()]++) {
                    throw new IllegalStateException(
                            "Partition " + record.partition() + " jumped to " + record.offset());
                }
                listener.accept(script.check(record));
            }
            left -= records.count();
        }
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
