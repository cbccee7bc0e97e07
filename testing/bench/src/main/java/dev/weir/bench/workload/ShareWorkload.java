package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ShareConsumer;

/**
 * Share consumers that work off the backlog of one partition, and acknowledge each record. They have all joined before it is written.
 *
 * @param recordsPerPoll with 1, each acknowledgement is a request of its own
 */
public record ShareWorkload(int consumers, int recordsPerPoll, int records) implements NodeWorkload {
    private static final String NAME = "jobs";
    private static final int RECORD_BYTES = 100;
    private static final int WARM_UPS = 2;
    private static final long PATIENCE_MINUTES = 5;

    @Override
    public List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException {
        broker.start();
        Clients clients = broker.clients();
        var script = new RecordScript(clients.createTopic(NAME, 1, Map.of()), RECORD_BYTES);
        clients.configureGroup(
                NAME, Map.of("share.auto.offset.reset", "earliest", "share.record.lock.duration.ms", "60000"));
        Map<String, Object> config = Map.of(
                "max.poll.records",
                recordsPerPoll,
                "share.acquire.mode",
                recordsPerPoll == 1 ? "record_limit" : "batch_optimized");
        List<ShareConsumer<byte[], byte[]>> members = Stream.<ShareConsumer<byte[], byte[]>>generate(
                        () -> clients.shareConsumer(NAME, config))
                .limit(consumers)
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(consumers);
        try (var writer = new ScriptWriter(clients, script, Map.of())) {
            members.forEach(member -> member.subscribe(List.of(NAME)));
            var deliveries = new AtomicIntegerArray((WARM_UPS + 1) * records);
            IdleConsumers.pollFor(
                    IdleConsumers.JOINING,
                    members.stream()
                            .<Runnable>map(member -> () -> member.poll(IdleConsumers.POLL))
                            .toList());
            for (int round = 0; round < WARM_UPS; round++) {
                writer.write(records);
                workOff(members, script, deliveries, threads);
            }
            writer.write(records);
            QuietPeriod.untilQuiet(broker);
            var stopwatch = new Stopwatch(broker);
            double seconds = workOff(members, script, deliveries, threads);
            return List.of(
                    new Measurement("records/s", records / seconds),
                    new Measurement("broker CPU a record, us", 1e6 * stopwatch.cpuSeconds() / records));
        } finally {
            threads.shutdownNow();
            members.forEach(member -> member.close(Duration.ZERO));
        }
    }

    /** Returns the seconds until the last record was handed over. */
    private double workOff(
            List<ShareConsumer<byte[], byte[]>> members,
            RecordScript script,
            AtomicIntegerArray deliveries,
            ExecutorService threads)
            throws InterruptedException, ExecutionException {
        var left = new AtomicInteger(records);
        var lastNanos = new AtomicLong();
        long beganNanos = System.nanoTime();
        List<Callable<Void>> workers = members.stream()
                .<Callable<Void>>map(member -> () -> {
                    while (left.get() > 0) {
                        for (var record : member.poll(IdleConsumers.POLL)) {
                            if (deliveries.incrementAndGet(script.check(record)) > 1) {
                                throw new IllegalStateException("Offset " + record.offset() + " was delivered twice");
                            }
                            member.acknowledge(record);
                            if (left.decrementAndGet() == 0) {
                                lastNanos.set(System.nanoTime());
                            }
                        }
                    }
                    member.commitSync();
                    return null;
                })
                .toList();
        for (Future<Void> worker : threads.invokeAll(workers, PATIENCE_MINUTES, TimeUnit.MINUTES)) {
            worker.get();
        }
        return (lastNanos.get() - beganNanos) / 1e9;
    }
}
