package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.Brokers;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;

/** What brokers spend when every partition holds a record and no client is connected. */
public record IdleWorkload(int partitions, Duration phase) implements Workload {
    @Override
    public List<Measurement> run(Brokers brokers) throws IOException, InterruptedException, ExecutionException {
        brokers.start();
        ManyPartitions.createAndFill(brokers.clients(), "idle", partitions, 1);
        QuietPeriod.untilQuiet(brokers);
        Thread.sleep(phase.toMillis());

        var stopwatch = new Stopwatch(brokers);
        Thread.sleep(phase.toMillis());
        return List.of(new Measurement("CPU of all nodes, ms/s", 1000 * stopwatch.cpuSeconds() / stopwatch.seconds()));
    }
}
