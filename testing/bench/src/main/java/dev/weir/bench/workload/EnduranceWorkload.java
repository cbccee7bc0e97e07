package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.bench.report.Statistics;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import dev.weir.harness.HttpCalls;
import dev.weir.harness.JvmGauges;
import dev.weir.harness.WeirProcess;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * A paced mix of everything that takes and gives back resources, and what the node holds meanwhile. The first quarter of
 * the run is its warm-up. The node's JVM needs {@link JvmGauges#TRACK_NATIVE_MEMORY}.
 */
public record EnduranceWorkload(Duration length) implements NodeWorkload {
    private static final List<String> QUARTERS = List.of("second", "third", "last");
    private static final int SAMPLES_A_QUARTER = 5;
    private static final int PASSING_PARTITIONS = 20;

    private record Sample(long directBytes, long fileDescriptors, long threads, long liveHeapBytes) {
        /** The heap comes last, since its collection would free what had been dropped without being closed. */
        static Sample of(JvmGauges gauges) throws IOException, InterruptedException {
            return new Sample(gauges.directBytes(), gauges.fileDescriptors(), gauges.threads(), gauges.liveHeapBytes());
        }
    }

    @Override
    public List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException {
        broker.start();
        Clients clients = broker.clients();
        try (var shared = new SharedTopic(clients);
                var ledger = new TransactionCheck(clients);
                var table = new CompactedTopic(clients);
                var chores = new BackgroundTasks()) {
            String metricsUrl = WeirProcess.httpUrl(broker) + "/metrics";
            var stopwatch = new Stopwatch(broker);
            shared.startOn(chores);
            chores.start(Duration.ofMillis(50), ledger::transact);
            chores.start(Duration.ofSeconds(2), table::rewriteAndRead);
            chores.start(Duration.ofSeconds(3), () -> createUseAndDeleteATopic(clients));
            chores.start(Duration.ofSeconds(5), () -> scrape(metricsUrl));
            List<Sample> samples = sample(new JvmGauges(broker), chores);
            chores.finish();

            List<Measurement> readings = new ArrayList<>();
            readings.addAll(byQuarter("live heap, MB", samples, Sample::liveHeapBytes, 1e6));
            readings.addAll(byQuarter("direct memory, MB", samples, Sample::directBytes, 1e6));
            readings.addAll(byQuarter("file descriptors", samples, Sample::fileDescriptors, 1));
            readings.addAll(byQuarter("threads", samples, Sample::threads, 1));
            readings.add(new Measurement("broker CPU, ms/s", 1000 * stopwatch.cpuSeconds() / stopwatch.seconds()));
            readings.add(new Measurement("records read by both groups", shared.checkThatEveryRecordWasRead()));
            readings.add(new Measurement("records left by compaction, %", table.percentKept()));
            return readings;
        }
    }

    private List<Sample> sample(JvmGauges gauges, BackgroundTasks chores)
            throws IOException, InterruptedException, ExecutionException {
        long quarterNanos = length.toNanos() / 4;
        long warmAtNanos = System.nanoTime() + quarterNanos;
        List<Sample> samples = new ArrayList<>();
        for (int i = 1; i <= QUARTERS.size() * SAMPLES_A_QUARTER; i++) {
            chores.runUntil(warmAtNanos + i * quarterNanos / SAMPLES_A_QUARTER);
            samples.add(Sample.of(gauges));
        }
        return samples;
    }

    /** The median of each quarter's samples. */
    private static List<Measurement> byQuarter(
            String measure, List<Sample> samples, ToLongFunction<Sample> figure, double unit) {
        List<Measurement> readings = new ArrayList<>();
        for (int i = 0; i < QUARTERS.size(); i++) {
            long[] values = samples.subList(i * SAMPLES_A_QUARTER, (i + 1) * SAMPLES_A_QUARTER).stream()
                    .mapToLong(figure)
                    .toArray();
            readings.add(new Measurement(
                    measure + ", " + QUARTERS.get(i) + " quarter", Statistics.percentile(values, 50) / unit));
        }
        return readings;
    }

    /** Nothing in the node may keep the name, the partitions, the producer or the group once they are gone. */
    private static void createUseAndDeleteATopic(Clients clients) throws ExecutionException, InterruptedException {
        String name = "passing-" + UUID.randomUUID();
        int recordsEach = 50;
        RecordScript script = ManyPartitions.createAndFill(clients, name, PASSING_PARTITIONS, recordsEach);
        try (var reader = new ScriptReader(clients, script)) {
            reader.read(PASSING_PARTITIONS * recordsEach);
        }
        try (Admin admin = clients.admin()) {
            admin.alterConsumerGroupOffsets(name, Map.of(script.partitions().get(0), new OffsetAndMetadata(1)))
                    .all()
                    .get();
            admin.deleteConsumerGroups(List.of(name)).all().get();
            admin.deleteTopics(List.of(name)).all().get();
        }
    }

    private static void scrape(String url) throws IOException, InterruptedException {
        HttpResponse<String> response = HttpCalls.get(url);
        if (response.statusCode() != 200 || !response.body().contains("weir_lag_collection_seconds")) {
            throw new IllegalStateException(
                    "A scrape was answered with " + response.statusCode() + ":\n" + response.body());
        }
    }
}
