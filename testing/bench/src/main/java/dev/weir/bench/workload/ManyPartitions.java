package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.ProducerConfig;

/** Creates one topic with many partitions and writes a record to each. */
public record ManyPartitions(int partitions) implements NodeWorkload {
    /** The most that Weir lets one request add. */
    static final int MOST_IN_A_TOPIC = 10_000;

    static final int WARM_UP_PARTITIONS = 200;
    private static final int RECORD_BYTES = 100;

    @Override
    public List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException {
        broker.start();
        createAndFill(broker.clients(), "warm-up", WARM_UP_PARTITIONS, 1);
        DiskWorkload.sync();

        var stopwatch = new Stopwatch(broker);
        RecordScript script = createAndFill(broker.clients(), "many", partitions, 1);
        List<Measurement> readings = List.of(
                new Measurement("create and write, s", stopwatch.seconds()),
                new Measurement("resident memory, MB", broker.residentBytes() / 1e6));
        try (var reader = new ScriptReader(broker.clients(), script)) {
            reader.read(partitions);
        }
        return readings;
    }

    static RecordScript createAndFill(Clients clients, String topic, int partitions, int recordsEach)
            throws ExecutionException, InterruptedException {
        var script = new RecordScript(clients.createTopic(topic, partitions, Map.of()), RECORD_BYTES);
        // The producer reserves a whole batch for each partition, and the default size would fill its buffer.
        try (var writer = new ScriptWriter(clients, script, Map.of(ProducerConfig.BATCH_SIZE_CONFIG, 2048))) {
            writer.write(partitions * recordsEach);
        }
        return script;
    }
}
