package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the stock client sees of compaction, on Weir and on Apache Kafka alike. Records are written as key=value. */
abstract class CompactionContract extends SharedBroker {
    private static final String FILLER = "filler-";
    private static final String TOMBSTONE = "gone";

    TopicPartition partition;

    void create(Map<String, String> overrides) throws Exception {
        Map<String, String> config = new HashMap<>(
                Map.of("cleanup.policy", "compact", "segment.ms", "50", "min.cleanable.dirty.ratio", "0"));
        config.putAll(overrides);
        partition = broker.clients().createTopic(uniqueName(), 1, config).get(0);
    }

    void alter(String name, String value) throws Exception {
        var topic = new ConfigResource(ConfigResource.Type.TOPIC, partition.topic());
        var change = new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET);
        try (var admin = broker.clients().admin()) {
            admin.incrementalAlterConfigs(Map.of(topic, List.of(change))).all().get();
        }
    }

    ProducerRecord<byte[], byte[]> record(String pair, Long timestamp) {
        String[] parts = pair.split("=", -1);
        return new ProducerRecord<>(
                partition.topic(),
                0,
                timestamp,
                parts[0].isEmpty() ? null : parts[0].getBytes(UTF_8),
                parts[1].equals(TOMBSTONE) ? null : parts[1].getBytes(UTF_8));
    }

    private void send(Producer<byte[], byte[]> producer, String... pairs) throws Exception {
        List<Future<?>> receipts = new ArrayList<>();
        for (String pair : pairs) {
            receipts.add(producer.send(record(pair, null)));
        }
        producer.flush();
        for (Future<?> receipt : receipts) {
            receipt.get();
        }
    }

    private void write(String... pairs) throws Exception {
        try (var producer = broker.clients().producer(Map.of("linger.ms", 10_000))) {
            send(producer, pairs);
        }
    }

    /** Reads to the end, and gives each record as offset:key=value. */
    List<String> readFrom(long offset, String isolation) {
        List<String> read = new ArrayList<>();
        try (var consumer = broker.clients().consumer(Map.of("isolation.level", isolation, "fetch.max.wait.ms", 10))) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, offset);
            long end = consumer.endOffsets(List.of(partition)).get(partition);
            long deadline = System.nanoTime() + Topics.PATIENCE.toNanos();
            while (consumer.position(partition) < end) {
                assertThat(deadline - System.nanoTime())
                        .as("time left to reach the end")
                        .isPositive();
                consumer.poll(Duration.ofMillis(20)).forEach(record -> read.add(describe(record)));
            }
        }
        read.removeIf(record -> record.contains(FILLER));
        return read;
    }

    private static String describe(ConsumerRecord<byte[], byte[]> record) {
        String key = record.key() == null ? "" : new String(record.key(), UTF_8);
        return record.offset() + ":" + key + "=" + (record.value() == null ? TOMBSTONE : Topics.value(record));
    }

    /** Apache Kafka closes a segment only when more is written, so this keeps writing keys that are not shown. */
    private void awaitLog(long from, String... expected) {
        try (var producer = broker.clients().producer(Map.of())) {
            await().atMost(Topics.PATIENCE)
                    .pollInterval(Duration.ofMillis(60))
                    .pollInSameThread()
                    .untilAsserted(() -> {
                        send(producer, FILLER + UUID.randomUUID() + "=x");
                        assertThat(readFrom(from, "read_uncommitted")).containsExactly(expected);
                    });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "gzip", "snappy", "lz4", "zstd"})
    void theLatestOfEachKeyStaysAtItsOffsetAndAGapLeadsToTheNextRecord(String codec) throws Exception {
        create(Map.of());
        try (var producer = broker.clients().producer(Map.of("compression.type", codec, "linger.ms", 10_000))) {
            send(producer, "a=1", "b=1", "a=2", "c=1", "a=3");
            send(producer, "c=2", "a=4");
            send(producer, "c=3", "a=");
        }
        awaitLog(0, "1:b=1", "7:c=3", "8:a=");
        assertThat(readFrom(3, "read_committed")).containsExactly("7:c=3", "8:a=");
    }

    @Test
    void aSearchByTimeFindsOnlyWhatIsLeftAndTheStartStays() throws Exception {
        create(Map.of());
        long then = System.currentTimeMillis() - 60_000;
        try (var producer = broker.clients().producer(Map.of());
                var consumer = broker.clients().consumer(Map.of())) {
            producer.send(record("a=1", then + 30)).get();
            producer.send(record("a=2", then + 10)).get();
            producer.send(record("b=1", then + 20)).get();
            awaitLog(0, "1:a=2", "2:b=1");

            var found = consumer.offsetsForTimes(Map.of(partition, then + 15)).get(partition);
            assertThat(List.of(found.offset(), found.timestamp())).containsExactly(2L, then + 20);
            assertThat(consumer.beginningOffsets(List.of(partition))).containsValue(0L);
        }
    }

    @Test
    void aTombstoneStaysForItsRetentionAndThenGoes() throws Exception {
        create(Map.of());
        write("a=1", "b=1", "a=gone");
        awaitLog(0, "1:b=1", "2:a=gone");

        create(Map.of("delete.retention.ms", "100"));
        write("a=1", "b=1", "a=gone");
        awaitLog(0, "1:b=1");
    }

    @Test
    void abortedRecordsGoAndAnOpenTransactionHoldsCompactionBack() throws Exception {
        create(Map.of("delete.retention.ms", "0"));
        try (var producer = broker.clients().producer(Map.of("transactional.id", uniqueName()))) {
            producer.initTransactions();
            producer.beginTransaction();
            send(producer, "a=1", "b=1");
            producer.commitTransaction();
            producer.beginTransaction();
            send(producer, "a=aborted");
            producer.abortTransaction();
            // Once this has been accepted, the marker before it has been written.
            producer.beginTransaction();
            send(producer, "c=1");
            producer.commitTransaction();
            awaitLog(0, "0:a=1", "1:b=1", "5:c=1");

            producer.beginTransaction();
            long open = producer.send(record("b=2", null)).get().offset();
            send(producer, "b=3");
            awaitLog(0, "0:a=1", "1:b=1", "5:c=1", open + ":b=2", (open + 1) + ":b=3");
            assertThat(readFrom(0, "read_committed")).containsExactly("0:a=1", "1:b=1", "5:c=1");
            producer.commitTransaction();
            awaitLog(0, "0:a=1", "5:c=1", (open + 1) + ":b=3");
        }
    }

    @Test
    void theMinimumLagSparesRecentRecordsUntilItIsLowered() throws Exception {
        create(Map.of("min.compaction.lag.ms", "600000", "segment.ms", "300"));
        write("a=1", "a=2");
        Thread.sleep(350);
        write("b=1", "b=2");
        awaitLog(0, "0:a=1", "1:a=2", "2:b=1", "3:b=2");

        alter("min.compaction.lag.ms", "0");
        awaitLog(0, "1:a=2", "3:b=2");
    }

    @Test
    void aTopicThatBeginsToCompactLosesItsRecordsWithoutKeys() throws Exception {
        create(Map.of("cleanup.policy", "delete"));
        write("a=1", "=keyless", "a=2");
        alter("cleanup.policy", "compact");
        awaitLog(0, "2:a=2");
    }

    @Test
    void recordsMayBeDeletedUpToAGap() throws Exception {
        create(Map.of("cleanup.policy", "compact,delete"));
        write("a=1", "b=1", "b=2", "b=3", "c=1");
        awaitLog(0, "0:a=1", "3:b=3", "4:c=1");
        assertThat(new Wire(broker.bootstrapServers())
                        .deleteRecords(partition, 2)
                        .lowWatermark())
                .isEqualTo(2);
        awaitLog(2, "3:b=3", "4:c=1");
    }
}
