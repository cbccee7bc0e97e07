package dev.weir.bench.workload;

import dev.weir.bench.report.Figures;
import dev.weir.bench.report.Reading;
import dev.weir.harness.Brokers;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerConfig;

/**
 * Single records at a steady rate, with {@code linger.ms=0}, to consumers that each follow every partition. Latency
 * runs from when a record was due, so a stalled producer cannot hide a stall.
 *
 * @param phase the length of a fast warm-up, of one at the workload's own rate, and of the measurement
 */
public record Tail(int partitions, int recordsPerSecond, int consumers, Duration phase) implements Workload {
    private static final int RECORD_BYTES = 100;
    /** Enough for the JIT compilers, which a slow workload's own rate would not be. */
    private static final int WARM_UP_RECORDS_PER_SECOND = 2000;

    @Override
    public List<Reading> run(Brokers brokers) throws IOException, InterruptedException, ExecutionException {
        brokers.start();
        var script = new Script(brokers.clients().createTopic("tail", partitions, Map.of()), RECORD_BYTES);
        List<ScriptReader> readers = Stream.generate(() -> new ScriptReader(brokers.clients(), script))
                .limit(consumers)
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(consumers);
        try (var writer = new ScriptWriter(brokers.clients(), script, Map.of(ProducerConfig.LINGER_MS_CONFIG, 0))) {
            writer.write(partitions);
            readers.forEach(reader -> reader.read(partitions));
            stream(writer, readers, threads, WARM_UP_RECORDS_PER_SECOND);
            stream(writer, readers, threads, recordsPerSecond);
            Rest.untilQuiet(brokers);

            var stopwatch = new Stopwatch(brokers);
            long[] latencyNanos = stream(writer, readers, threads, recordsPerSecond);
            double cpuMicros = stopwatch.cpuSeconds() * 1e6;
            return List.of(
                    new Reading("end-to-end p50, ms", Figures.percentile(latencyNanos, 50) / 1e6),
                    new Reading("end-to-end p99, ms", Figures.percentile(latencyNanos, 99) / 1e6),
                    new Reading("broker CPU a record, us", cpuMicros / recordsAt(recordsPerSecond)));
        } finally {
            threads.shutdownNow();
            threads.awaitTermination(1, TimeUnit.MINUTES);
            readers.forEach(ScriptReader::close);
        }
    }

    private int recordsAt(int rate) {
        return (int) Math.max(1, phase.toMillis() * rate / 1000);
    }

    /** Runs one phase, and returns the latency of each record at each reader. */
    private long[] stream(ScriptWriter writer, List<ScriptReader> readers, ExecutorService threads, int rate)
            throws InterruptedException, ExecutionException {
        int count = recordsAt(rate);
        int first = writer.sent();
        long startNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(50);
        IntToLongFunction dueNanos = number -> startNanos + (number - first) * 1_000_000_000L / rate;

        List<Future<LongStream>> latencies = new ArrayList<>();
        for (ScriptReader reader : readers) {
            latencies.add(threads.submit(() -> {
                LongStream.Builder nanos = LongStream.builder();
                reader.read(count, number -> nanos.add(System.nanoTime() - dueNanos.applyAsLong(number)));
                return nanos.build();
            }));
        }
        while (writer.sent() < first + count) {
            long earlyNanos = dueNanos.applyAsLong(writer.sent()) - System.nanoTime();
            if (earlyNanos > 0) {
                LockSupport.parkNanos(earlyNanos);
            } else {
                writer.sendNext();
            }
        }
        writer.flush();

        LongStream all = LongStream.empty();
        for (Future<LongStream> ofReader : latencies) {
            all = LongStream.concat(all, ofReader.get());
        }
        return all.toArray();
    }
}
