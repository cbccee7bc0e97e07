package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.Brokers;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Writes and reads as fast as it can for a long time, and counts the elections that Weir's nodes log meanwhile. */
public record SoakWorkload(Duration length) implements Workload {
    private static final int RECORD_BYTES = 1000;
    private static final int RECORDS_A_STEP = 250_000;
    private static final Map<String, String> BOUNDED =
            Map.of("segment.bytes", "33554432", "retention.bytes", "134217728");

    @Override
    public List<Measurement> run(Brokers brokers) throws IOException, InterruptedException, ExecutionException {
        brokers.start();
        var script =
                new RecordScript(brokers.clients().createTopic("soak", BulkWorkload.PARTITIONS, BOUNDED), RECORD_BYTES);
        QuietPeriod.untilQuiet(brokers);
        long termsBefore = termsLed(brokers);
        if (termsBefore == 0) {
            throw new IllegalStateException("The log names no leader, so it cannot show a change of one");
        }
        ExecutorService thread = Executors.newSingleThreadExecutor();
        try (var writer = new ScriptWriter(brokers.clients(), script, BulkWorkload.PRODUCER);
                var reader = new ScriptReader(brokers.clients(), script)) {
            var stopwatch = new Stopwatch(brokers);
            while (stopwatch.seconds() < length.toSeconds()) {
                Future<?> reading = thread.submit(() -> reader.read(RECORDS_A_STEP));
                writer.write(RECORDS_A_STEP);
                reading.get();
            }
            return List.of(
                    new Measurement("leader changes", termsLed(brokers) - termsBefore),
                    new Measurement(
                            "written and read, MB/s", 1e-6 * writer.sent() * RECORD_BYTES / stopwatch.seconds()));
        } finally {
            thread.shutdownNow();
        }
    }

    private static long termsLed(Brokers brokers) throws IOException {
        return brokers.log()
                .lines()
                .filter(line -> line.contains("Leading lane"))
                .count();
    }
}
