package dev.weir.bench.workload;

import dev.weir.harness.Clients;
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
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerConfig;

/** A topic that is written one record at a time, and the consumers that follow every partition of it. */
final class TailedTopic implements AutoCloseable {
    private static final int RECORD_BYTES = 100;

    private final ScriptWriter writer;
    private final List<ScriptTailer> readers;
    private final ExecutorService threads;

    /** A new topic, followed by stock consumers. */
    TailedTopic(Clients clients, int partitions, int consumers) throws InterruptedException, ExecutionException {
        this(clients, partitions, consumers, script -> new ScriptReader(clients, script));
    }

    TailedTopic(Clients clients, int partitions, int consumers, Function<RecordScript, ScriptTailer> newReader)
            throws InterruptedException, ExecutionException {
        var script = new RecordScript(clients.createTopic("tail", partitions, Map.of()), RECORD_BYTES);
        readers =
                Stream.generate(() -> newReader.apply(script)).limit(consumers).toList();
        threads = Executors.newFixedThreadPool(consumers);
        writer = new ScriptWriter(clients, script, Map.of(ProducerConfig.LINGER_MS_CONFIG, 0));
        writer.write(partitions);
        readers.forEach(reader -> reader.read(partitions));
    }

    static int recordsIn(Duration phase, int rate) {
        return (int) Math.max(1, phase.toMillis() * rate / 1000);
    }

    /** Returns the latency of each record at each reader. It runs from when the record was due, so no stall can hide. */
    long[] stream(Duration phase, int rate) throws InterruptedException, ExecutionException {
        int count = recordsIn(phase, rate);
        int first = writer.sent();
        long startNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(50);
        IntToLongFunction dueNanos = number -> startNanos + (number - first) * 1_000_000_000L / rate;

        List<Future<LongStream>> latencies = new ArrayList<>();
        for (ScriptTailer reader : readers) {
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

    @Override
    public void close() {
        writer.close();
        threads.shutdownNow();
        try {
            threads.awaitTermination(1, TimeUnit.MINUTES);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        readers.forEach(ScriptTailer::close);
    }
}
