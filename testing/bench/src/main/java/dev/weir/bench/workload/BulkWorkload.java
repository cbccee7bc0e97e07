package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.Brokers;
import dev.weir.harness.Clients;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.ProducerConfig;

/** Writes as fast as one producer can to 12 partitions in 256 KiB batches, then reads it all back. */
public record BulkWorkload(int recordBytes, int records) implements Workload {
    static final int PARTITIONS = 12;
    static final Map<String, Object> PRODUCER = Map.of(
            ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10,
            ProducerConfig.LINGER_MS_CONFIG, 50,
            ProducerConfig.BUFFER_MEMORY_CONFIG, 64 << 20);

    @Override
    public List<Measurement> run(Brokers brokers) throws IOException, InterruptedException, ExecutionException {
        brokers.start();
        var script = new RecordScript(brokers.clients().createTopic("bulk", PARTITIONS, Map.of()), recordBytes);

        List<Measurement> readings = new ArrayList<>();
        try (var writer = new ScriptWriter(brokers.clients(), script, PRODUCER)) {
            writer.write(records / 2);
            try (var reader = new ScriptReader(brokers.clients(), script)) {
                reader.read(records / 2);
            }
            sendSmallRequests(brokers.clients());
            writer.write(records - records / 2);
            readings.addAll(measureWriting(brokers, writer));
        }
        try (var reader = new ScriptReader(brokers.clients(), script)) {
            reader.read(2 * records);
        }
        QuietPeriod.untilQuiet(brokers);
        try (var reader = new ScriptReader(brokers.clients(), script)) {
            double allGigabytes = 2.0 * records * recordBytes / 1e9;
            var compilers = new CompilerTime(brokers);
            var consuming = new Stopwatch(brokers);
            reader.read(2 * records);
            readings.add(new Measurement("consume, MB/s", 1000 * allGigabytes / consuming.seconds()));
            readings.add(new Measurement("consume, broker CPU s/GB", consuming.cpuSeconds() / allGigabytes));
            readings.add(compilers.share("consume CPU"));
        }
        return readings;
    }

    private List<Measurement> measureWriting(Brokers brokers, ScriptWriter writer)
            throws IOException, InterruptedException {
        long bytes = (long) records * recordBytes;
        QuietPeriod.untilQuiet(brokers);
        // A broker may write each record twice.
        DiskWorkload.warmPageCache(2 * bytes * brokers.nodes().size());
        var compilers = new CompilerTime(brokers);
        var stopwatch = new Stopwatch(brokers);
        writer.write(records);
        var rate = new Measurement("produce, MB/s", bytes / 1e6 / stopwatch.seconds());
        // Work that a broker puts off until after the acknowledgement is still its work.
        QuietPeriod.untilQuiet(brokers);
        return List.of(
                rate,
                new Measurement("produce, broker CPU s/GB", stopwatch.cpuSeconds() / (bytes / 1e9)),
                compilers.share("produce CPU"));
    }

    private void sendSmallRequests(Clients clients) throws InterruptedException, ExecutionException {
        var script = new RecordScript(clients.createTopic("warm-up", PARTITIONS, Map.of()), recordBytes);
        SmallRequests.write(clients, script, records / 2);
        SmallRequests.read(clients, script, records / 2);
    }
}
