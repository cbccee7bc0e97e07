package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import dev.weir.harness.WeirProcessCluster;
import dev.weir.systemtests.Wire;
import dev.weir.systemtests.cluster.History.Fate;
import dev.weir.systemtests.cluster.History.Subject;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DeleteRecordsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.protocol.Errors;

/** Stock clients that produce, transact, consume, commit and delete without pause, and note all that they see. */
final class Workload implements AutoCloseable {
    static final String TIERED = "tiered";
    private static final String PLAIN = "plain";
    private static final int PARTITIONS = 6;
    private static final int VALUE_BYTES = 200;
    private static final String GROUP = "checker";
    private static final Duration BRIEFLY = Duration.ofMillis(200);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Transactions share the last partitions with plain writes. */
    private static final int FIRST_IN_TRANSACTIONS = 2;

    final History history = new History();
    final Map<String, Integer> refusals = new ConcurrentHashMap<>();
    private final WeirProcessCluster cluster;
    private final Clients clients;
    private final List<TopicPartition> partitions;
    private final AtomicLong values = new AtomicLong();
    private final Map<TopicPartition, Long> acknowledgedEnd = new ConcurrentHashMap<>();
    private final Map<TopicPartition, Long> readEnd = new ConcurrentHashMap<>();
    private final Map<TopicPartition, Long> askedStart = new ConcurrentHashMap<>();
    private final Map<TopicPartition, Long> acknowledgedStart = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> running = new ArrayList<>();
    private volatile boolean stopped;

    /** Every second partition is tiered, so the nodes need an object store. */
    Workload(WeirProcessCluster cluster, Map<String, String> topicSettings, long seed) throws Exception {
        this.cluster = cluster;
        clients = cluster.clients();
        Map<String, String> tiering = new HashMap<>(topicSettings);
        tiering.putAll(Map.of("remote.storage.enable", "true", "local.retention.bytes", "0", "segment.bytes", "4096"));
        Clusters.createTopic(clients, PLAIN, PARTITIONS / 2, 3, topicSettings);
        Clusters.createTopic(clients, TIERED, PARTITIONS / 2, 3, tiering);
        partitions = partitions();
        start(() -> produce(new Random(seed)));
        start(() -> transact(new Random(seed + 1)));
        start(this::consume);
        start(this::reread);
        start(() -> delete(new Random(seed + 2)));
        IntStream.range(0, 4).forEach(place -> start(() -> probe(place, new Random(seed + 3 + place))));
    }

    static List<TopicPartition> partitions() {
        return IntStream.range(0, PARTITIONS)
                .mapToObj(index -> new TopicPartition(index % 2 == 0 ? PLAIN : TIERED, index / 2))
                .toList();
    }

    private void start(Client client) {
        running.add(threads.submit(() -> {
            client.run();
            return null;
        }));
    }

    /** Returns as soon as writes flow, which is often while nodes are still recovering. */
    void awaitWrites() {
        long before = acknowledged();
        await().atMost(PATIENCE).until(() -> acknowledged() > before + 50);
    }

    long acknowledged() {
        return history.writes().stream()
                .filter(write -> write.fate() == Fate.STORED)
                .count();
    }

    private ProducerRecord<byte[], byte[]> recordOf(TopicPartition partition, long value) {
        return new ProducerRecord<>(
                partition.topic(),
                partition.partition(),
                null,
                ByteBuffer.allocate(VALUE_BYTES).putLong(value).array());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback has the outcome.
    private void produce(Random random) throws InterruptedException {
        Semaphore inFlight = new Semaphore(500);
        try (var producer = clients.producer(Map.of("request.timeout.ms", 3000, "delivery.timeout.ms", 120_000))) {
            while (!stopped) {
                if (inFlight.tryAcquire(BRIEFLY.toMillis(), TimeUnit.MILLISECONDS)) {
                    TopicPartition partition = partitions.get(random.nextInt(PARTITIONS));
                    long value = values.incrementAndGet();
                    producer.send(recordOf(partition, value), (where, failure) -> {
                        inFlight.release();
                        if (failure != null) {
                            refusals.merge(failure.getClass().getSimpleName(), 1, Integer::sum);
                        }
                        history.writes()
                                .add(new History.Write(
                                        value,
                                        partition,
                                        failure == null ? where.offset() : -1,
                                        0,
                                        failure == null ? Fate.STORED : Fate.UNKNOWN));
                        if (failure == null) {
                            acknowledgedEnd.merge(partition, where.offset() + 1, Math::max);
                        }
                    });
                    Thread.sleep(random.nextInt(10));
                }
            }
        }
    }

    /** After any failure a new producer takes the id over, which ends the transaction one way or the other. */
    private void transact(Random random) throws InterruptedException {
        Map<String, Object> config = Map.of(
                "transactional.id",
                "faults",
                "request.timeout.ms",
                3000,
                "max.block.ms",
                20_000,
                "transaction.timeout.ms",
                30_000);
        for (boolean clean = false; !clean; ) {
            var producer = clients.producer(config);
            try {
                producer.initTransactions();
                while (!stopped) {
                    transactOnce(producer, random);
                    Thread.sleep(random.nextInt(60));
                }
                clean = true;
            } catch (KafkaException | IllegalStateException failure) {
                Thread.sleep(BRIEFLY.toMillis());
            } finally {
                producer.close(Duration.ZERO);
            }
        }
    }

    private void transactOnce(KafkaProducer<byte[], byte[]> producer, Random random) {
        long transaction = values.incrementAndGet();
        Map<Long, TopicPartition> sent = new HashMap<>();
        Map<Long, Long> offsets = new ConcurrentHashMap<>();
        Fate fate = Fate.ABORTED;
        try {
            producer.beginTransaction();
            for (int left = 2 + random.nextInt(4); left > 0; left--) {
                long value = values.incrementAndGet();
                sent.put(value, partitions.get(random.nextInt(FIRST_IN_TRANSACTIONS, PARTITIONS)));
                var unused = producer.send(recordOf(sent.get(value), value), (where, failure) -> {
                    if (failure == null) {
                        offsets.put(value, where.offset());
                    }
                });
            }
            producer.flush();
            if (random.nextInt(4) == 0) {
                producer.abortTransaction();
            } else {
                fate = Fate.UNKNOWN;
                producer.commitTransaction();
                fate = Fate.STORED;
            }
        } finally {
            for (var write : sent.entrySet()) {
                history.writes()
                        .add(new History.Write(
                                write.getKey(),
                                write.getValue(),
                                offsets.getOrDefault(write.getKey(), -1L),
                                transaction,
                                fate));
            }
        }
    }

    /** With offset reset disabled, any answer that looks like truncation ends it, and fails the run. */
    private void consume() {
        Map<TopicPartition, Long> committed = new HashMap<>();
        try (var consumer = reader(Map.of("group.id", GROUP));
                Admin admin = clients.admin()) {
            consumer.assign(partitions);
            partitions.forEach(partition -> consumer.seek(partition, 0));
            for (long turn = 0; !stopped; turn++) {
                Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>();
                for (var record : consumer.poll(BRIEFLY)) {
                    TopicPartition partition = partitionOf(record);
                    history.reads()
                            .add(new History.Read(
                                    "tail",
                                    partition,
                                    record.offset(),
                                    ByteBuffer.wrap(record.value()).getLong()));
                    readEnd.put(partition, record.offset() + 1);
                    next.put(partition, new OffsetAndMetadata(record.offset() + 1));
                }
                if (turn % 8 == 0) {
                    commit(consumer, admin, next, committed);
                }
            }
        }
    }

    private static TopicPartition partitionOf(ConsumerRecord<?, ?> record) {
        return new TopicPartition(record.topic(), record.partition());
    }

    /** Goes back to the start again and again, which in a tiered partition lies in the store. */
    private void reread() throws InterruptedException {
        try (var consumer = clients.consumer(Map.of("isolation.level", "read_committed", "request.timeout.ms", 3000))) {
            consumer.assign(partitions);
            for (long pass = 0; !stopped; pass++) {
                consumer.seekToBeginning(partitions);
                for (int polls = 0; polls < 5; polls++) {
                    for (var record : consumer.poll(BRIEFLY)) {
                        history.reads()
                                .add(new History.Read(
                                        "pass " + pass,
                                        partitionOf(record),
                                        record.offset(),
                                        ByteBuffer.wrap(record.value()).getLong()));
                    }
                }
                Thread.sleep(1000);
            }
        }
    }

    private void commit(
            KafkaConsumer<?, ?> consumer,
            Admin admin,
            Map<TopicPartition, OffsetAndMetadata> next,
            Map<TopicPartition, Long> committed) {
        try {
            var stored = admin.listConsumerGroupOffsets(GROUP, new ListConsumerGroupOffsetsOptions().timeoutMs(1000))
                    .partitionsToOffsetAndMetadata()
                    .get();
            committed.forEach((partition, floor) -> history.probes()
                    .add(new History.Probe(
                            Subject.COMMITTED_OFFSET,
                            partition,
                            floor,
                            stored.get(partition) == null
                                    ? -1
                                    : stored.get(partition).offset())));
            consumer.commitSync(next, PATIENCE);
            next.forEach((partition, commit) -> committed.put(partition, commit.offset()));
        } catch (ExecutionException | InterruptedException unanswered) {
            // The coordinator is between leaders.
        }
    }

    private KafkaConsumer<byte[], byte[]> reader(Map<String, Object> more) {
        Map<String, Object> config = new HashMap<>(more);
        config.putAll(Map.of(
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "none",
                "request.timeout.ms",
                3000,
                "fetch.max.wait.ms",
                300));
        return clients.consumer(config);
    }

    /** It stays well behind the reader, so that replicas always have records to lose. */
    private void delete(Random random) throws InterruptedException {
        try (Admin admin = clients.admin()) {
            while (!stopped) {
                TopicPartition partition = partitions.get(random.nextInt(PARTITIONS));
                long read = readEnd.getOrDefault(partition, 0L);
                long start = acknowledgedStart.getOrDefault(partition, 0L);
                long offset = start + (read - start) / 8;
                askedStart.merge(partition, offset, Math::max);
                try {
                    admin.deleteRecords(
                                    Map.of(partition, RecordsToDelete.beforeOffset(offset)),
                                    new DeleteRecordsOptions().timeoutMs(1500))
                            .all()
                            .get();
                    acknowledgedStart.put(partition, offset);
                } catch (ExecutionException unanswered) {
                    // It may or may not have happened.
                }
                Thread.sleep(random.nextInt(300));
            }
        }
    }

    /** Asks one node directly, leader or not, since no stock client would ask a deposed one for long. */
    private void probe(int place, Random random) throws InterruptedException {
        while (!stopped) {
            Thread.sleep(random.nextInt(100));
            List<BrokerProcess> nodes = cluster.nodes();
            TopicPartition partition = partitions.get(random.nextInt(PARTITIONS));
            long start = acknowledgedStart.getOrDefault(partition, 0L);
            long end = acknowledgedEnd.getOrDefault(partition, 0L);
            try {
                Wire wire = place < nodes.size() ? new Wire(nodes.get(place).bootstrapServers()) : null;
                var answer = wire == null
                        ? null
                        : wire.fetch(partition, random.nextBoolean() ? Math.max(0, start - 1) : end);
                if (answer != null && answer.errorCode() == Errors.NONE.code()) {
                    history.probes()
                            .add(new History.Probe(Subject.START_OFFSET, partition, start, answer.logStartOffset()));
                    history.probes().add(new History.Probe(Subject.END_OFFSET, partition, end, answer.highWatermark()));
                }
                if (wire != null
                        && start > 0
                        && wire.fetch(partition, start - 1).errorCode() == Errors.NONE.code()) {
                    history.probes().add(new History.Probe(Subject.FETCHED_OFFSET, partition, start, start - 1));
                }
            } catch (IOException | BufferUnderflowException down) {
                // The node is down, or was killed in mid-answer.
            }
        }
    }

    /** Fails at once if a client has died. */
    void requireAlive() throws Exception {
        for (Future<?> client : running) {
            if (client.isDone()) {
                client.get();
            }
        }
    }

    /** Stops the clients, and reads what is left. The cluster must be whole. */
    History finish() throws Exception {
        stopped = true;
        for (Future<?> client : running) {
            client.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }
        try (var consumer = reader(Map.of());
                var everything = clients.consumer(Map.of())) {
            consumer.assign(partitions);
            Map<TopicPartition, Long> ends = everything.endOffsets(partitions, PATIENCE);
            consumer.beginningOffsets(partitions, PATIENCE).forEach((partition, start) -> {
                consumer.seek(partition, start);
                history.remains()
                        .put(
                                partition,
                                new History.Remains(start, askedStart.getOrDefault(partition, 0L), new TreeMap<>()));
                history.probes()
                        .add(new History.Probe(
                                Subject.START_OFFSET, partition, acknowledgedStart.getOrDefault(partition, 0L), start));
            });
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                assertThat(System.nanoTime() - deadline)
                        .as("no transaction hangs")
                        .isNegative();
                consumer.poll(BRIEFLY)
                        .forEach(record -> history.remains()
                                .get(partitionOf(record))
                                .valueByOffset()
                                .put(
                                        record.offset(),
                                        ByteBuffer.wrap(record.value()).getLong()));
            }
        }
        return history;
    }

    @Override
    public void close() {
        stopped = true;
        threads.shutdownNow();
    }

    private interface Client {
        void run() throws Exception;
    }
}
