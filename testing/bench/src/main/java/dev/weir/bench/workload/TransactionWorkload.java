package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;

/** Producers that each commit one small transaction after another, with a record for every partition. */
public record TransactionWorkload(int producers, Duration phase) implements NodeWorkload {
    private static final int PARTITIONS = 4;
    private static final int RECORD_BYTES = 100;

    @Override
    public List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException {
        broker.start();
        List<ScriptWriter> writers = new ArrayList<>();
        List<RecordScript> scripts = new ArrayList<>();
        ExecutorService threads = Executors.newFixedThreadPool(producers);
        try {
            for (int i = 0; i < producers; i++) {
                String name = "ledger-" + i;
                scripts.add(new RecordScript(broker.clients().createTopic(name, PARTITIONS, Map.of()), RECORD_BYTES));
                writers.add(new ScriptWriter(
                        broker.clients(), scripts.get(i), Map.of(ProducerConfig.TRANSACTIONAL_ID_CONFIG, name)));
            }
            commitFor(phase.multipliedBy(2), writers, threads);
            QuietPeriod.untilQuiet(broker);
            var stopwatch = new Stopwatch(broker);
            long committed = commitFor(phase, writers, threads);
            List<Measurement> readings = List.of(
                    new Measurement("committed/s", committed / stopwatch.seconds()),
                    new Measurement("broker CPU a transaction, us", 1e6 * stopwatch.cpuSeconds() / committed));
            for (int i = 0; i < producers; i++) {
                check(broker.clients(), scripts.get(i), writers.get(i).sent());
            }
            return readings;
        } finally {
            threads.shutdownNow();
            writers.forEach(ScriptWriter::close);
        }
    }

    private static long commitFor(Duration time, List<ScriptWriter> writers, ExecutorService threads)
            throws InterruptedException, ExecutionException {
        long endNanos = System.nanoTime() + time.toNanos();
        List<Future<Long>> counts = writers.stream()
                .map(writer -> threads.submit(() -> {
                    long count = 0;
                    for (; System.nanoTime() - endNanos < 0; count++) {
                        writer.commit(PARTITIONS);
                    }
                    return count;
                }))
                .toList();
        long total = 0;
        for (Future<Long> count : counts) {
            total += count.get();
        }
        return total;
    }

    private static void check(Clients clients, RecordScript script, int records) {
        BitSet seen = new BitSet();
        try (var consumer = clients.consumer(Map.of(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed"))) {
            consumer.assign(script.partitions());
            long deadlineNanos = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
            while (seen.cardinality() < records) {
                if (System.nanoTime() - deadlineNanos > 0) {
                    throw new IllegalStateException(
                            "Only " + seen.cardinality() + " of " + records + " records are committed");
                }
                consumer.poll(Duration.ofSeconds(1)).forEach(record -> seen.set(script.checkCopy(record)));
            }
        }
    }
}
