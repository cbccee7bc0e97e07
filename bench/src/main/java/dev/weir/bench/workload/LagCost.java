package dev.weir.bench.workload;

import dev.weir.bench.report.Figures;
import dev.weir.bench.report.Reading;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Http;
import dev.weir.harness.WeirProcess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.TopicPartition;

/**
 * Scrapes of 100 groups that each read 100 partitions, beside a steady producer. Every commit lies at a place of its
 * own in a segment file and moves before each scrape, so the broker can reuse nothing. Seconds with and without a
 * scrape alternate, and the producer's latency is compared between the two.
 *
 * @param topics 1 for groups that share their partitions, and 100 for groups that each have their own
 * @param seconds of each kind, after as many again to warm up
 */
public record LagCost(int topics, int recordsPerPartition, int seconds) implements NodeWorkload {
    private static final int GROUPS = 100;
    private static final int PARTITIONS = 100;
    private static final int RECORD_BYTES = 100;
    private static final int PROBES_PER_SECOND = 500;

    @Override
    public List<Reading> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException {
        broker.start();
        List<Script> scripts = new ArrayList<>();
        for (int topic = 0; topic < topics; topic++) {
            scripts.add(
                    ManyPartitions.createAndFill(broker.clients(), "lag-" + topic, PARTITIONS, recordsPerPartition));
        }
        Script probes = new Script(broker.clients().createTopic("probes", PARTITIONS, Map.of()), RECORD_BYTES);
        String url = WeirProcess.httpUrl(broker) + "/metrics";
        Rest.untilQuiet(broker);
        List<LongStream.Builder> ackNanos = List.of(LongStream.builder(), LongStream.builder());
        List<Scrape> scrapes = new ArrayList<>();
        try (Admin admin = broker.clients().admin();
                var producer = broker.clients().producer(Map.of(ProducerConfig.LINGER_MS_CONFIG, 0))) {
            for (int step = 0; step < 4 * seconds; step++) {
                long lag = moveCommits(admin, scripts, step);
                var scrape = step % 2 == 0 ? null : CompletableFuture.supplyAsync(() -> Scrape.of(url, lag));
                long[] latencies = probeForASecond(producer, probes);
                Scrape done = scrape == null ? null : scrape.get();
                if (step >= 2 * seconds) {
                    LongStream.of(latencies).forEach(ackNanos.get(step % 2));
                    Optional.ofNullable(done).ifPresent(scrapes::add);
                }
            }
        }
        long[] collectionNanos =
                scrapes.stream().mapToLong(Scrape::collectionNanos).toArray();
        long[] without = ackNanos.get(0).build().toArray();
        long[] with = ackNanos.get(1).build().toArray();
        return List.of(
                millis("lag computed, p50", collectionNanos, 50),
                millis("lag computed, slowest", collectionNanos, 100),
                millis(
                        "whole scrape, p50",
                        scrapes.stream().mapToLong(Scrape::wholeNanos).toArray(),
                        50),
                millis("produce p50 without scrapes", without, 50),
                millis("produce p50 with", with, 50),
                millis("produce p99 without scrapes", without, 99),
                millis("produce p99 with", with, 99));
    }

    private static Reading millis(String measure, long[] nanos, int percentile) {
        return new Reading(measure + ", ms", Figures.percentile(nanos, percentile) / 1e6);
    }

    /** Returns the lag of all groups together. */
    private long moveCommits(Admin admin, List<Script> scripts, int step)
            throws ExecutionException, InterruptedException {
        long lag = 0;
        List<Future<?>> calls = new ArrayList<>();
        for (int group = 0; group < GROUPS; group++) {
            long offset = ((long) group * recordsPerPartition / GROUPS + step) % recordsPerPartition;
            Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
            scripts.get(group % topics)
                    .partitions()
                    .forEach(partition -> commits.put(partition, new OffsetAndMetadata(offset)));
            calls.add(admin.alterConsumerGroupOffsets("group-" + group, commits).all());
            lag += (recordsPerPartition - offset) * PARTITIONS;
        }
        for (Future<?> call : calls) {
            call.get();
        }
        return lag;
    }

    /** Latency runs from when a record was due, so a stalled producer cannot hide a stall. */
    private static long[] probeForASecond(KafkaProducer<byte[], byte[]> producer, Script probes)
            throws ExecutionException, InterruptedException {
        long[] latencyNanos = new long[PROBES_PER_SECOND];
        List<Future<?>> acknowledgements = new ArrayList<>();
        long startNanos = System.nanoTime();
        for (int i = 0; i < PROBES_PER_SECOND; i++) {
            int number = i;
            long dueNanos = startNanos + i * 1_000_000_000L / PROBES_PER_SECOND;
            for (long earlyNanos; (earlyNanos = dueNanos - System.nanoTime()) > 0; ) {
                LockSupport.parkNanos(earlyNanos);
            }
            acknowledgements.add(producer.send(
                    probes.record(i), (metadata, failure) -> latencyNanos[number] = System.nanoTime() - dueNanos));
        }
        for (Future<?> acknowledgement : acknowledgements) {
            acknowledgement.get();
        }
        return latencyNanos;
    }

    private record Scrape(long collectionNanos, long wholeNanos) {
        /** Fails unless the groups' lags add up to what was left unread. */
        static Scrape of(String url, long expectedLag) {
            long startNanos = System.nanoTime();
            String text;
            try (Stream<String> lines = Http.lines(url)) {
                // Holding all of it would cause a pause in this JVM, which would count against the broker.
                text = lines.filter(line ->
                                line.startsWith("weir_group_overall_lag{") || line.startsWith("weir_lag_collection"))
                        .collect(Collectors.joining("\n", "\n", "\n"));
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
            long wholeNanos = System.nanoTime() - startNanos;
            double lag = sumOf("weir_group_overall_lag{", text);
            if (Math.round(lag) != expectedLag) {
                throw new IllegalStateException("The lag is " + expectedLag + ", and the broker says " + lag);
            }
            return new Scrape(Math.round(sumOf("weir_lag_collection_seconds ", text) * 1e9), wholeNanos);
        }

        private static double sumOf(String series, String text) {
            double sum = 0;
            for (int at = text.indexOf("\n" + series); at >= 0; at = text.indexOf("\n" + series, at + 1)) {
                int end = text.indexOf('\n', at + 1);
                sum += Double.parseDouble(text.substring(text.lastIndexOf(' ', end) + 1, end));
            }
            return sum;
        }
    }
}
