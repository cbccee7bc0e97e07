package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.bench.report.Statistics;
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
public record TailWorkload(int partitions, int recordsPerSecond, int consumers, Duration phase) implements Workload {

    /** Enough for the JIT compilers, which a slow workload's own rate would not be. */
    private static final int WARM_UP_RECORDS_PER_SECOND = 2000;

    private static final int MAX_WARM_UP_STEPS = 24;

    @Override
    public List<Measurement> run(Brokers brokers) throws IOException, InterruptedException, ExecutionException {
        brokers.start();
        try (var topic = new TailedTopic(brokers.clients(), partitions, consumers)) {
            return measure(brokers, topic, recordsPerSecond, phase, phase);
        }
    }

    static List<Measurement> measure(
            Brokers brokers, TailedTopic topic, int recordsPerSecond, Duration rehearsal, Duration phase)
            throws IOException, InterruptedException, ExecutionException {
        warmUp(brokers, topic, rehearsal.dividedBy(2));
        topic.stream(rehearsal, recordsPerSecond);
        QuietPeriod.untilQuiet(brokers);

        var compilers = new CompilerTime(brokers);
        var stopwatch = new Stopwatch(brokers);
        long[] latencyNanos = topic.stream(phase, recordsPerSecond);
        double cpuMicros = stopwatch.cpuSeconds() * 1e6;
        return List.of(
                new Measurement("end-to-end p50, ms", Statistics.percentile(latencyNanos, 50) / 1e6),
                new Measurement("end-to-end p99, ms", Statistics.percentile(latencyNanos, 99) / 1e6),
                new Measurement("broker CPU a record, us", cpuMicros / TailedTopic.recordsIn(phase, recordsPerSecond)),
                compilers.share("that CPU"));
    }

    private static void warmUp(Brokers brokers, TailedTopic topic, Duration step)
            throws IOException, InterruptedException, ExecutionException {
        for (int steps = 0; steps < MAX_WARM_UP_STEPS; steps++) {
            var compilers = new CompilerTime(brokers);
            topic.stream(step, WARM_UP_RECORDS_PER_SECOND);
            if (compilers.wereQuiet()) {
                return;
            }
        }
    }
}
