package dev.weir.bench.workload;

import dev.weir.bench.report.Figures;
import dev.weir.bench.report.Reading;
import dev.weir.harness.Brokers;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;

/**
 * Single records at a steady rate, with {@code linger.ms=0}, to consumers that each follow every partition.
 *
 * @param phase the length of a fast warm-up, of one at the workload's own rate, and of the measurement
 */
public record Tail(int partitions, int recordsPerSecond, int consumers, Duration phase) implements Workload {

    /** Enough for the JIT compilers, which a slow workload's own rate would not be. */
    private static final int WARM_UP_RECORDS_PER_SECOND = 2000;

    @Override
    public List<Reading> run(Brokers brokers) throws IOException, InterruptedException, ExecutionException {
        brokers.start();
        try (var topic = new Followed(brokers.clients(), partitions, consumers)) {
            return measure(brokers, topic, recordsPerSecond, phase);
        }
    }

    static List<Reading> measure(Brokers brokers, Followed topic, int recordsPerSecond, Duration phase)
            throws IOException, InterruptedException, ExecutionException {
        topic.stream(phase, WARM_UP_RECORDS_PER_SECOND);
        topic.stream(phase, recordsPerSecond);
        Rest.untilQuiet(brokers);

        var stopwatch = new Stopwatch(brokers);
        long[] latencyNanos = topic.stream(phase, recordsPerSecond);
        double cpuMicros = stopwatch.cpuSeconds() * 1e6;
        return List.of(
                new Reading("end-to-end p50, ms", Figures.percentile(latencyNanos, 50) / 1e6),
                new Reading("end-to-end p99, ms", Figures.percentile(latencyNanos, 99) / 1e6),
                new Reading("broker CPU a record, us", cpuMicros / Followed.recordsIn(phase, recordsPerSecond)));
    }
}
