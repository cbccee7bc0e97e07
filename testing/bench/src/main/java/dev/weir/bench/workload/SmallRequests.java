package dev.weir.bench.workload;

import dev.weir.harness.Clients;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;

/**
 * Warms a broker's JIT compilers, for which large batches make too few requests. Send large ones before these too: code that
 * was compiled without having seen them is thrown away when they come.
 */
final class SmallRequests {
    private static final int PRODUCE_BYTES = 8 << 10;
    private static final int FETCH_BYTES = 40 << 10;

    private SmallRequests() {}

    static void write(Clients clients, RecordScript script, int records) {
        Map<String, Object> config = Map.of(
                ProducerConfig.BATCH_SIZE_CONFIG,
                PRODUCE_BYTES / 2,
                ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
                PRODUCE_BYTES);
        try (var writer = new ScriptWriter(clients, script, config)) {
            writer.write(records);
        }
    }

    static void read(Clients clients, RecordScript script, int records) {
        try (var reader =
                new ScriptReader(clients, script, Map.of(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, FETCH_BYTES))) {
            reader.read(records);
        }
    }
}
