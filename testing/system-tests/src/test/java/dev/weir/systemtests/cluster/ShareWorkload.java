package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.Clients;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.clients.admin.SharePartitionOffsetInfo;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.ShareConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A stock producer, and share consumers that accept most of its records and release the rest, without pause. */
final class ShareWorkload implements AutoCloseable {
    static final String TOPIC = "queue";

    private static final int PARTITIONS = 2;
    private static final int CONSUMERS = 2;

    private final Clients clients;
    private final Set<Long> written = ConcurrentHashMap.newKeySet();
    private final Set<Long> sentAsAccepted = ConcurrentHashMap.newKeySet();
    private final Queue<Delivery> deliveries = new ConcurrentLinkedQueue<>();

    /** When the broker's confirmation had arrived. */
    private final Map<Long, Long> acceptedAtNanos = new ConcurrentHashMap<>();

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> consuming = new ArrayList<>();
    private final Future<?> writing;
    private volatile boolean stopsWriting;
    private volatile boolean stopsReading;

    /**
     * A client keeps records for a while before it hands them over, and by then their lock may be void and another may have
     * accepted them. So a delivery is known to be late only if it was asked for after the confirmation.
     */
    record Delivery(long value, long askedAfterNanos) {}

    ShareWorkload(Clients clients, long seed) throws Exception {
        this.clients = clients;
        Clusters.createTopic(clients, TOPIC, PARTITIONS, 3, Map.of());
        clients.configureGroup(
                TOPIC,
                Map.of(
                        "share.auto.offset.reset",
                        "earliest",
                        "share.record.lock.duration.ms",
                        "5000",
                        "share.delivery.count.limit",
                        "25",
                        "share.heartbeat.interval.ms",
                        "500"));
        writing = threads.submit(() -> write(new Random(seed)));
        IntStream.range(0, CONSUMERS)
                .forEach(number -> consuming.add(threads.submit(() -> consume(new Random(seed + 1 + number)))));
    }

    private Void write(Random random) throws Exception {
        try (var producer = clients.producer(Map.of("request.timeout.ms", 3000, "delivery.timeout.ms", 120_000))) {
            for (long value = 0; !stopsWriting; value++) {
                // A node whose clock is a year behind would refuse the present as a timestamp.
                producer.send(new ProducerRecord<>(
                                TOPIC,
                                random.nextInt(PARTITIONS),
                                0L,
                                null,
                                ByteBuffer.allocate(8).putLong(value).array()))
                        .get();
                written.add(value);
                Thread.sleep(random.nextInt(20));
            }
        }
        return null;
    }

    private Void consume(Random random) {
        Map<Integer, Long> lastDeliveryNanos = new HashMap<>();
        long startedNanos = System.nanoTime();
        try (var consumer =
                clients.shareConsumer(TOPIC, Map.of("request.timeout.ms", 3000, "fetch.max.wait.ms", 200))) {
            consumer.subscribe(List.of(TOPIC));
            while (!stopsReading) {
                long pollBeganNanos = System.nanoTime();
                ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(200));
                Map<Long, Integer> accepted = new HashMap<>();
                for (var record : records) {
                    long value = ByteBuffer.wrap(record.value()).getLong();
                    deliveries.add(
                            new Delivery(value, lastDeliveryNanos.getOrDefault(record.partition(), startedNanos)));
                    boolean releases = record.deliveryCount().orElseThrow() < 3 && random.nextInt(10) == 0;
                    consumer.acknowledge(record, releases ? AcknowledgeType.RELEASE : AcknowledgeType.ACCEPT);
                    if (!releases) {
                        accepted.put(value, record.partition());
                    }
                }
                sentAsAccepted.addAll(accepted.keySet());
                // The client asks for more of a partition only once it has handed over what it had.
                records.partitions().forEach(partition -> lastDeliveryNanos.put(partition.partition(), pollBeganNanos));
                commit(consumer, accepted);
            }
        }
        return null;
    }

    private void commit(ShareConsumer<?, ?> consumer, Map<Long, Integer> accepted) {
        consumer.commitSync(Duration.ofSeconds(10))
                .forEach((partition, error) -> accepted.forEach((value, index) -> {
                    if (error.isEmpty() && index == partition.partition()) {
                        acceptedAtNanos.putIfAbsent(value, System.nanoTime());
                    }
                }));
    }

    /** Returns once more records have been accepted. */
    void awaitProgress() {
        int before = acceptedAtNanos.size();
        await().atMost(Clusters.PATIENCE).until(() -> acceptedAtNanos.size() > before + 30);
    }

    /** Stops the clients once the group has finished every record. The cluster must be whole. */
    void finishAndCheck() throws Exception {
        stopsWriting = true;
        writing.get(2, TimeUnit.MINUTES);
        try (Admin admin = clients.admin()) {
            await("every record to be finished")
                    .atMost(Clusters.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> admin
                                    .listShareGroupOffsets(Map.of(TOPIC, new ListShareGroupOffsetsSpec()))
                                    .partitionsToOffsetInfo(TOPIC)
                                    .get()
                                    .values()
                                    .stream()
                                    .mapToLong(SharePartitionOffsetInfo::startOffset)
                                    .sum()
                            == written.size());
        }
        stopsReading = true;
        for (Future<?> consumer : consuming) {
            consumer.get(2, TimeUnit.MINUTES);
        }
        System.out.printf(
                "Share group: %d records, %d deliveries, %d confirmed%n",
                written.size(), deliveries.size(), acceptedAtNanos.size());
        assertThat(sentAsAccepted).as("what was finished has been accepted").containsAll(written);
        assertThat(deliveries).as("deliveries after an acceptance").noneMatch(this::isLate);
        assertThat(acceptedAtNanos).isNotEmpty();
    }

    private boolean isLate(Delivery delivery) {
        Long acceptedNanos = acceptedAtNanos.get(delivery.value());
        return acceptedNanos != null && delivery.askedAfterNanos() - acceptedNanos > 0;
    }

    @Override
    public void close() {
        stopsWriting = true;
        stopsReading = true;
        threads.shutdownNow();
    }
}
