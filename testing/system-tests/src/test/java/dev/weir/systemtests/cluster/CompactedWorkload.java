package dev.weir.systemtests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.Clients;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** A stock producer that overwrites keys of a compacted partition without pause, and notes what each offset holds. */
final class CompactedWorkload implements AutoCloseable {
    static final TopicPartition PARTITION = new TopicPartition("compacted", 0);
    private static final int BUSY_KEYS = 20;
    private static final int PATIENCE_MILLIS = 120_000;

    private final Clients clients;
    private final NavigableMap<Long, Entry> written = new TreeMap<>();
    private final FutureTask<?> writing;
    private volatile boolean stopped;

    private record Entry(String key, String value) {}

    CompactedWorkload(Clients clients, long seed) throws Exception {
        this.clients = clients;
        Clusters.createTopic(
                clients,
                PARTITION.topic(),
                1,
                3,
                Map.of("cleanup.policy", "compact", "segment.bytes", "4096", "min.cleanable.dirty.ratio", "0.01"));
        writing = new FutureTask<>(() -> {
            write(new Random(seed));
            return null;
        });
        new Thread(writing).start();
    }

    /** One key in ten is never written again, so its only record must outlast every compaction and move. */
    private void write(Random random) throws Exception {
        try (var producer =
                clients.producer(Map.of("request.timeout.ms", 3000, "delivery.timeout.ms", PATIENCE_MILLIS))) {
            for (int number = 0; !stopped; number++) {
                var entry = new Entry(
                        random.nextInt(10) == 0 ? "once-" + number : "busy-" + random.nextInt(BUSY_KEYS),
                        "%0200d".formatted(number));
                // A node whose clock is a year behind would refuse the present as a timestamp.
                var record = new ProducerRecord<>(
                        PARTITION.topic(),
                        PARTITION.partition(),
                        0L,
                        entry.key().getBytes(UTF_8),
                        entry.value().getBytes(UTF_8));
                assertThat(written.put(producer.send(record).get().offset(), entry))
                        .as("what its offset held before")
                        .isNull();
                Thread.sleep(random.nextInt(30));
            }
        }
    }

    /** Stops writing. The cluster must be whole. */
    void finishAndCheck() throws Exception {
        stopped = true;
        writing.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        NavigableMap<Long, Entry> left =
                await("compaction").atMost(Clusters.PATIENCE).until(this::read, read -> read.size() < written.size());
        assertThat(written).containsAllEntriesOf(left);
        assertThat(latestOf(left)).isEqualTo(latestOf(written));
    }

    private NavigableMap<Long, Entry> read() {
        NavigableMap<Long, Entry> read = new TreeMap<>();
        try (var consumer = clients.consumer(Map.of())) {
            consumer.assign(List.of(PARTITION));
            while (consumer.position(PARTITION) <= written.lastKey()) {
                consumer.poll(Duration.ofMillis(200))
                        .forEach(record -> read.put(
                                record.offset(),
                                new Entry(new String(record.key(), UTF_8), new String(record.value(), UTF_8))));
            }
        }
        return read;
    }

    private static Map<String, String> latestOf(NavigableMap<Long, Entry> log) {
        Map<String, String> latest = new HashMap<>();
        log.values().forEach(entry -> latest.put(entry.key(), entry.value()));
        return latest;
    }

    @Override
    public void close() {
        stopped = true;
        writing.cancel(true);
    }
}
