package dev.weir.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bench.report.Figures;
import dev.weir.bench.report.Reading;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Brokers;
import dev.weir.harness.Clients;
import dev.weir.harness.Http;
import dev.weir.harness.WeirProcess;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Scrapes of 100 groups that each read 100 partitions, beside a steady producer that writes to the first topic. Every
 * commit lies at a place of its own and moves before each scrape, so the broker can reuse no finding. Three kinds of second take
 * turns, and the producer's latency is compared between them. The broker needs {@link Pauses#LOGGED}.
 *
 * @param topics 1 for groups that share their partitions, and 100 for groups that each have their own
 * @param compression of the records in which the commits lie
 * @param restarts whether the broker restarts after the records are written, and so forgets what it noted about them
 * @param seconds of each kind
 */
public record LagCost(int topics, int recordsPerPartition, String compression, boolean restarts, int seconds)
        implements NodeWorkload {
    private static final int GROUPS = 100;
    private static final int PARTITIONS = 100;
    private static final int RECORD_BYTES = 100;
    private static final int PROBES_PER_SECOND = 500;
    private static final int SCRAPES_PER_WARM_UP_STEP = 5;

    public LagCost(int topics, int recordsPerPartition, String compression, int seconds) {
        this(topics, recordsPerPartition, compression, false, seconds);
    }

    public LagCost afterARestart() {
        return new LagCost(topics, recordsPerPartition, compression, true, seconds);
    }

    private enum Second {
        QUIET("without scrapes"),
        SCRAPE("with a scrape"),
        /** This process spins for as long as the last scrape took, which shows what the loss of a core does by itself. */
        BUSY_CORE("beside a busy loop");

        final String label;

        Second(String label) {
            this.label = label;
        }
    }

    @Override
    public List<Reading> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException {
        broker.start();
        long newestMillis = System.currentTimeMillis();
        List<List<TopicPartition>> partitions = new ArrayList<>();
        for (int topic = 0; topic < topics; topic++) {
            partitions.add(createAndFill(broker.clients(), "lag-" + topic, newestMillis));
        }
        if (restarts) {
            broker.stop();
            broker.start();
        }
        // The probes add to the lag, and leave the time lag as it is.
        IntFunction<ProducerRecord<byte[], byte[]>> probes = number ->
                new ProducerRecord<>("lag-0", number % PARTITIONS, newestMillis, null, new byte[RECORD_BYTES]);
        int readersOfProbes = GROUPS / topics;
        long probesUnread = 0;
        Rest.untilQuiet(broker);
        // A node takes connections before it has recovered and named its address.
        String url = WeirProcess.httpUrl(broker) + "/metrics";
        Map<Second, LongStream.Builder> ackNanos = new EnumMap<>(Second.class);
        Map<Second, Double> pausedMillis = new EnumMap<>(Second.class);
        List<Scrape> scrapesWarmingUp = new ArrayList<>();
        List<Scrape> scrapes = new ArrayList<>();
        try (Admin admin = broker.clients().admin();
                var producer = broker.clients().producer(Map.of(ProducerConfig.LINGER_MS_CONFIG, 0))) {
            int step = 0;
            for (int left = seconds; left > 0; left--) {
                var compilers = new Compilers((Brokers) broker);
                for (int i = 0; i < SCRAPES_PER_WARM_UP_STEP; i++) {
                    var unread = new Unread(moveCommits(admin, partitions, step++), probesUnread, probesUnread);
                    scrapesWarmingUp.add(Download.of(url).checked(unread));
                }
                probesUnread +=
                        (long) readersOfProbes * probeForASecond(producer, probes, 10 * PROBES_PER_SECOND).length;
                if (compilers.wereQuiet()) {
                    break;
                }
            }
            for (int turn = 0; turn < seconds; turn++) {
                for (Second second : Second.values()) {
                    long probesBefore = probesUnread;
                    probesUnread += (long) readersOfProbes * PROBES_PER_SECOND;
                    var unread = new Unread(moveCommits(admin, partitions, step++), probesBefore, probesUnread);
                    double pausedBefore = Pauses.millisOf(broker);
                    // A pause of this JVM within the second would count against the broker.
                    System.gc();
                    var beside = CompletableFuture.supplyAsync(() -> act(second, url, scrapes));
                    LongStream.of(probeForASecond(producer, probes, PROBES_PER_SECOND))
                            .forEach(ackNanos.computeIfAbsent(second, unused -> LongStream.builder()));
                    Optional<Download> download = beside.get();
                    pausedMillis.merge(second, (Pauses.millisOf(broker) - pausedBefore) / seconds, Double::sum);
                    if (download.isPresent()) {
                        scrapes.add(download.get().checked(unread));
                    }
                }
            }
        }
        return readingsOf(scrapesWarmingUp.get(0), scrapes, ackNanos, pausedMillis);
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

    private static Optional<Download> act(Second second, String url, List<Scrape> earlier) {
        if (second == Second.BUSY_CORE) {
            long endNanos = System.nanoTime() + earlier.get(earlier.size() - 1).wholeNanos();
            while (System.nanoTime() < endNanos) {
                Thread.onSpinWait();
            }
        }
        return second == Second.SCRAPE ? Optional.of(Download.of(url)) : Optional.empty();
    }

    private static List<Reading> readingsOf(
            Scrape first,
            List<Scrape> scrapes,
            Map<Second, LongStream.Builder> ackNanos,
            Map<Second, Double> pausedMillis) {
        long[] collectionNanos =
                scrapes.stream().mapToLong(Scrape::collectionNanos).toArray();
        List<Reading> readings = new ArrayList<>(List.of(
                millis("lag computed, p50", collectionNanos, 50),
                millis("lag computed, slowest", collectionNanos, 100),
                new Reading("lag computed by a cold JVM, ms", first.collectionNanos() / 1e6),
                millis(
                        "whole scrape, p50",
                        scrapes.stream().mapToLong(Scrape::wholeNanos).toArray(),
                        50)));
        ackNanos.forEach((second, gathered) -> {
            long[] nanos = gathered.build().toArray();
            readings.add(millis("produce p50 " + second.label, nanos, 50));
            readings.add(millis("produce p99 " + second.label, nanos, 99));
            readings.add(millis("slowest produce " + second.label, nanos, 100));
        });
        pausedMillis.forEach((second, millis) ->
                readings.add(new Reading("collector's pauses " + second.label + ", ms a second", millis)));
        return readings;
    }

    private static Reading millis(String measure, long[] nanos, int percentile) {
        return new Reading(measure + ", ms", Figures.percentile(nanos, percentile) / 1e6);
    }

    /** Returns the lag of all groups together, leaving out the probes. */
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

    /** Latency runs from when a record was due, so a stalled producer cannot hide a stall. */
    private static long[] probeForASecond(
            KafkaProducer<byte[], byte[]> producer, IntFunction<ProducerRecord<byte[], byte[]>> probes, int records)
            throws ExecutionException, InterruptedException {
        long[] latencyNanos = new long[records];
        List<Future<?>> acknowledgements = new ArrayList<>();
        long startNanos = System.nanoTime();
        for (int i = 0; i < records; i++) {
            int number = i;
            long dueNanos = startNanos + i * 1_000_000_000L / records;
            for (long earlyNanos; (earlyNanos = dueNanos - System.nanoTime()) > 0; ) {
                LockSupport.parkNanos(earlyNanos);
            }
            acknowledgements.add(producer.send(
                    probes.apply(i), (metadata, failure) -> latencyNanos[number] = System.nanoTime() - dueNanos));
        }
        for (Future<?> acknowledgement : acknowledgements) {
            acknowledgement.get();
        }
        return latencyNanos;
    }

    /** By all groups together. Probes go on arriving during a scrape. */
    private record Unread(long events, long fewestProbes, long mostProbes) {}

    private record Scrape(long collectionNanos, long wholeNanos) {}

    /** Prometheus has cores of its own, so what it would unpack and parse waits until the second is over. */
    private record Download(InputStream gzip, long nanos) {
        static Download of(String url) {
            long startNanos = System.nanoTime();
            try {
                return new Download(new ByteArrayInputStream(Http.gzipped(url)), System.nanoTime() - startNanos);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** Fails unless the lags of the groups, and those of their partitions, add up to what was unread at some moment. */
        Scrape checked(Unread unread) throws IOException {
            String text = new String(new GZIPInputStream(gzip).readAllBytes(), UTF_8);
            for (String series : List.of("weir_group_overall_lag{", "weir_group_lag{")) {
                requireSum(
                        series, text, unread.events() + unread.fewestProbes(), unread.events() + unread.mostProbes());
            }
            // The last unread event of each partition adds no time.
            long seconds = unread.events() - GROUPS * PARTITIONS;
            requireSum("weir_group_time_lag_seconds{", text, seconds, seconds);
            return new Scrape(Math.round(sumOf("weir_lag_collection_seconds ", text) * 1e9), nanos);
        }

        private static void requireSum(String series, String text, long least, long most) {
            long sum = Math.round(sumOf(series, text));
            if (sum < least || sum > most) {
                throw new IllegalStateException("%s} adds up to %d, not %d to %d".formatted(series, sum, least, most));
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
}
