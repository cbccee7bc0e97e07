package dev.weir.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bench.report.Measurement;
import dev.weir.bench.report.Statistics;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import dev.weir.harness.HttpCalls;
import dev.weir.harness.WeirProcess;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.zip.GZIPInputStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Scrapes of 100 groups that each read 100 partitions. Every commit lies at a place of its own and moves before each
 * scrape, so the broker can reuse no finding.
 *
 * @param topics 1 for groups that share their partitions, and 100 for groups that each have their own
 * @param compression of the records in which the commits lie
 */
public record LagCost(int topics, int recordsPerPartition, String compression, int scrapes) implements NodeWorkload {
    private static final int GROUPS = 100;
    private static final int PARTITIONS = 100;

    private record Scrape(long collectionNanos, long wholeNanos) {}

    @Override
    public List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException {
        broker.start();
        long newestMillis = System.currentTimeMillis();
        List<List<TopicPartition>> partitions = new ArrayList<>();
        for (int topic = 0; topic < topics; topic++) {
            partitions.add(createAndFill(broker.clients(), "lag-" + topic, newestMillis));
        }
        QuietPeriod.untilQuiet(broker);
        String url = WeirProcess.httpUrl(broker) + "/metrics";
        List<Scrape> all = new ArrayList<>();
        try (Admin admin = broker.clients().admin()) {
            for (int step = 0; step < 2 * scrapes; step++) {
                all.add(scrape(url, moveCommits(admin, partitions, step)));
            }
        }
        // The first half warms the JVM up.
        List<Scrape> measured = all.subList(scrapes, all.size());
        long[] collectionNanos =
                measured.stream().mapToLong(Scrape::collectionNanos).toArray();
        return List.of(
                millis("lag computed, p50", collectionNanos, 50),
                millis("lag computed, slowest", collectionNanos, 100),
                new Measurement("lag computed by a cold JVM, ms", all.get(0).collectionNanos() / 1e6),
                millis(
                        "whole scrape, p50",
                        measured.stream().mapToLong(Scrape::wholeNanos).toArray(),
                        50));
    }

    /** Text in full batches of the client's default size, since noise would cost nothing to decompress. A partition's events are a second apart. */
    private List<TopicPartition> createAndFill(Clients clients, String topic, long newestMillis)
            throws ExecutionException, InterruptedException {
        List<TopicPartition> partitions = clients.createTopic(topic, PARTITIONS, Map.of());
        Random random = new Random(1);
        var config =
                Map.of(ProducerConfig.COMPRESSION_TYPE_CONFIG, compression, ProducerConfig.LINGER_MS_CONFIG, 10_000);
        try (var producer = clients.producer(config)) {
            List<Future<?>> acknowledgements = new ArrayList<>();
            for (int i = 0; i < PARTITIONS * recordsPerPartition; i++) {
                String event = "{\"id\":" + i + ",\"user\":\"u" + random.nextInt(100_000) + "\",\"page\":\"/products/"
                        + random.nextInt(1000) + "\",\"event\":\"viewed\",\"trace\":\""
                        + Long.toHexString(random.nextLong()) + "\"}";
                long millis = newestMillis - 1000L * (recordsPerPartition - 1 - i / PARTITIONS);
                acknowledgements.add(producer.send(
                        new ProducerRecord<>(topic, i % PARTITIONS, millis, null, event.getBytes(UTF_8))));
            }
            producer.flush();
            for (Future<?> acknowledgement : acknowledgements) {
                acknowledgement.get();
            }
        }
        return partitions;
    }

    private static Measurement millis(String measure, long[] nanos, int percentile) {
        return new Measurement(measure + ", ms", Statistics.percentile(nanos, percentile) / 1e6);
    }

    /** Returns the lag of all groups together. */
    private long moveCommits(Admin admin, List<List<TopicPartition>> partitions, int step)
            throws ExecutionException, InterruptedException {
        long lag = 0;
        List<Future<?>> calls = new ArrayList<>();
        for (int group = 0; group < GROUPS; group++) {
            long offset = ((long) group * recordsPerPartition / GROUPS + step) % recordsPerPartition;
            Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
            partitions.get(group % topics).forEach(partition -> commits.put(partition, new OffsetAndMetadata(offset)));
            calls.add(admin.alterConsumerGroupOffsets("group-" + group, commits).all());
            lag += (recordsPerPartition - offset) * PARTITIONS;
        }
        for (Future<?> call : calls) {
            call.get();
        }
        return lag;
    }

    /** Fails unless the lags of the groups, and those of their partitions, add up to what is unread. */
    private static Scrape scrape(String url, long unread) throws IOException {
        long startNanos = System.nanoTime();
        byte[] gzip = HttpCalls.gzipped(url);
        long nanos = System.nanoTime() - startNanos;
        String text = new String(new GZIPInputStream(new ByteArrayInputStream(gzip)).readAllBytes(), UTF_8);
        requireSum("weir_group_overall_lag{", text, unread);
        requireSum("weir_group_lag{", text, unread);
        // The last unread event of each partition adds no time.
        requireSum("weir_group_time_lag_seconds{", text, unread - GROUPS * PARTITIONS);
        return new Scrape(Math.round(sumOf("weir_lag_collection_seconds ", text) * 1e9), nanos);
    }

    private static void requireSum(String series, String text, long expected) {
        long sum = Math.round(sumOf(series, text));
        if (sum != expected) {
            throw new IllegalStateException("%s} adds up to %d, not %d".formatted(series, sum, expected));
        }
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
