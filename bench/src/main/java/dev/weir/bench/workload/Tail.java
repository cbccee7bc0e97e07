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
 * @param phase the length of the measurement, and of a rehearsal that follows the warm-up
 */
public record Tail(int partitions, int recordsPerSecond, int consumers, Duration phase) implements Workload {

    /** Enough for the JIT compilers, which a slow workload's own rate would not be. */
    private static final int WARM_UP_RECORDS_PER_SECOND = 2000;

    private static final int MAX_WARM_UP_STEPS = 24;

    @Override
    public List<Reading> run(Brokers brokers) throws IOException, InterruptedException, ExecutionException {
        brokers.start();
        try (var topic = new Followed(brokers.clients(), partitions, consumers)) {
            return measure(brokers, topic, recordsPerSecond, phase, phase);
        }
    }

    static List<Reading> measure(
            Brokers brokers, Followed topic, int recordsPerSecond, Duration rehearsal, Duration phase)
            throws IOException, InterruptedException, ExecutionException {
        warmUp(brokers, topic, rehearsal.dividedBy(2));
        topic.stream(rehearsal, recordsPerSecond);
        Rest.untilQuiet(brokers);

        var compilers = new Compilers(brokers);
        var stopwatch = new Stopwatch(brokers);
        long[] latencyNanos = topic.stream(phase, recordsPerSecond);
        double cpuMicros = stopwatch.cpuSeconds() * 1e6;
        return List.of(
                new Reading("end-to-end p50, ms", Figures.percentile(latencyNanos, 50) / 1e6),
                new Reading("end-to-end p99, ms", Figures.percentile(latencyNanos, 99) / 1e6),
                new Reading("broker CPU a record, us", cpuMicros / Followed.recordsIn(phase, recordsPerSecond)),
                compilers.share("that CPU"));
    }

    private static void warmUp(Brokers brokers, Followed topic, Duration step)
            throws IOException, InterruptedException, ExecutionException {
        for (int steps = 0; steps < MAX_WARM_UP_STEPS; steps++) {
            var compilers = new Compilers(brokers);
            topic.stream(step, WARM_UP_RECORDS_PER_SECOND);
            if (compilers.wereQuiet()) {
                return;
            }
        }
    }
}
