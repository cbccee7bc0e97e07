package dev.weir.systemtests.tier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import dev.weir.harness.HttpCalls;
import dev.weir.harness.WeirProcess;
import dev.weir.log.TopicId;
import dev.weir.systemtests.CliFixture;
import dev.weir.systemtests.Topics;
import dev.weir.systemtests.Wire;
import dev.weir.tier.store.ObjectStore;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A tiered node as a process, through the stock clients. Each of its records has its offset for a value. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TierContract {
    private static final Duration REMOVAL = Duration.ofSeconds(30);
    private static final int VALUE_BYTES = 1000;

    private final long firstTimestamp = System.currentTimeMillis() - 1_000_000;
    private StoreFixture fixture;
    private BrokerProcess node;
    private Path data;
    private Clients clients;
    private Admin admin;
    private CliFixture cli;

    abstract StoreFixture start(Path directory) throws Exception;

    @BeforeAll
    void startBoth(@TempDir Path directory) throws Exception {
        fixture = start(directory);
        data = directory.resolve("data");
        node = WeirProcess.serve(
                fixture.weir(),
                directory,
                "--set=shards=1",
                "--set=log_retention_check_interval_ms=50",
                "--set=cloud_storage_cache_bytes=16777216");
        node.start();
        clients = node.clients();
        admin = clients.admin();
        cli = new CliFixture(node.bootstrapServers(), "", false);
    }

    @AfterAll
    void stopBoth() {
        node.close();
        fixture.close();
        admin.close(Duration.ZERO);
    }

    private TopicPartition tiered(String name, int segmentBytes) throws Exception {
        return clients.createTopic(
                        name,
                        1,
                        Map.of(
                                "remote.storage.enable",
                                "true",
                                "local.retention.bytes",
                                "0",
                                "segment.bytes",
                                "" + segmentBytes))
                .get(0);
    }

    private ProducerRecord<byte[], byte[]> recordOf(TopicPartition partition, long number) {
        return new ProducerRecord<>(
                partition.topic(),
                0,
                firstTimestamp + number,
                null,
                ByteBuffer.allocate(VALUE_BYTES).putLong(number).array());
    }

    private void write(TopicPartition partition, int from, int to) {
        try (var producer = clients.producer(Map.of("batch.size", 8192))) {
            LongStream.range(from, to).forEach(number -> {
                var unused = producer.send(recordOf(partition, number));
            });
        }
    }

    private long offsetOf(TopicPartition partition, OffsetSpec spec) throws Exception {
        return admin.listOffsets(Map.of(partition, spec))
                .partitionResult(partition)
                .get()
                .offset();
    }

    private void awaitOnlyInStoreBelow(TopicPartition partition, long offset) {
        await().atMost(Topics.PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .until(() -> offsetOf(partition, OffsetSpec.earliestLocal()) >= offset);
    }

    private List<Long> read(TopicPartition partition, int count) {
        try (var consumer = clients.consumer(Map.of("isolation.level", "read_committed", "fetch.max.wait.ms", 20))) {
            consumer.assign(List.of(partition));
            return Topics.take(consumer, count).stream()
                    .map(record -> ByteBuffer.wrap(record.value()).getLong())
                    .toList();
        }
    }

    private static List<Long> numbers(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }

    private String fileStemOf(TopicPartition partition) throws Exception {
        Uuid id = admin.describeTopics(List.of(partition.topic()))
                .topicNameValues()
                .get(partition.topic())
                .get()
                .topicId();
        return TopicId.of(id) + "-0-";
    }

    /** By base offset. The one data lane comes after those of metadata and groups. */
    private NavigableMap<Long, String> objectsOf(String stem) throws Exception {
        String folder = admin.describeCluster().clusterId().get() + "/2/";
        return fixture.store().list(folder).stream()
                .filter(key -> key.startsWith(folder + stem))
                .collect(Collectors.toMap(
                        key -> Long.valueOf(
                                key.substring((folder + stem).length()).split("-", -1)[0]),
                        key -> key,
                        (one, other) -> one,
                        TreeMap::new));
    }

    private String metrics() throws Exception {
        return HttpCalls.get(WeirProcess.httpUrl(node) + "/metrics").body();
    }

    private void restart() throws Exception {
        node.kill();
        node.start();
    }

    @Test
    void aLogLargerThanTheCacheReadsAsOneAfterAKill() throws Exception {
        TopicPartition partition = tiered("large", 18_000_000);
        write(partition, 0, 40_000);
        awaitOnlyInStoreBelow(partition, 35_000);
        restart();

        assertThat(read(partition, 40_000)).isEqualTo(numbers(0, 40_000));
        assertThat(Files.size(data.resolve("cache"))).isBetween(1L << 20, 16L << 20);
        String stem = fileStemOf(partition);
        await().atMost(REMOVAL)
                .untilAsserted(() -> assertThat(
                                data.resolve("lanes/2/segments").toFile().list())
                        .filteredOn(name -> name.startsWith(stem))
                        .hasSize(2));
        assertThat(cli.out("topic describe large --format json").replaceAll("\\s", ""))
                .containsPattern(
                        "\"local_start_offset\":35\\d{3},\"local_bytes\":4\\d{6},\"remote_bytes\":35\\d{6},\"upload_backlog_bytes\":0");
        assertThat(metrics())
                .containsPattern("weir_tier_remote_bytes\\{topic=\"large\"} 3.5\\d+E7")
                .containsPattern("weir_tier_local_bytes\\{topic=\"large\"} 4\\d{6}");
    }

    @Test
    void timesLagAndAbortedTransactionsAreRightAcrossTheBoundary() throws Exception {
        TopicPartition partition = tiered("ledger", 20_000);
        try (var producer = clients.producer(Map.of("transactional.id", "ledger", "batch.size", 8192))) {
            producer.initTransactions();
            for (int transaction = 0; transaction < 3; transaction++) {
                producer.beginTransaction();
                for (int number = 101 * transaction; number < 101 * transaction + 100; number++) {
                    var unused = producer.send(recordOf(partition, number));
                }
                producer.flush();
                if (transaction == 1) {
                    producer.abortTransaction();
                } else {
                    producer.commitTransaction();
                }
            }
        }
        awaitOnlyInStoreBelow(partition, 250);
        admin.alterConsumerGroupOffsets("auditor", Map.of(partition, new OffsetAndMetadata(40)))
                .all()
                .get();

        assertThat(read(partition, 200))
                .isEqualTo(Stream.concat(numbers(0, 100).stream(), numbers(202, 302).stream())
                        .toList());
        assertThat(offsetOf(partition, OffsetSpec.forTimestamp(firstTimestamp + 57)))
                .isEqualTo(57);
        await().atMost(Topics.PATIENCE)
                .untilAsserted(() -> assertThat(
                                cli.out("lag --group auditor --format json").replaceAll("\\s", ""))
                        .contains("\"lag\":160,", "\"time_lag_seconds\":0.261,"));

        cli.out("topic trim ledger --offset 150 --yes");
        assertThat(read(partition, 100)).isEqualTo(numbers(202, 302));
    }

    @Test
    void aDeleteInTheStoreHoldsAtOnceAndItsObjectsGoEvenAfterAKill() throws Exception {
        TopicPartition partition = tiered("trimmed", 20_000);
        write(partition, 0, 300);
        awaitOnlyInStoreBelow(partition, 270);
        String stem = fileStemOf(partition);
        Wire wire = new Wire(node.bootstrapServers());

        for (long cut : List.of(101L, 102L, objectsOf(stem).ceilingKey(150L), 203L)) {
            long holder = objectsOf(stem).floorKey(cut);
            assertThat(wire.deleteRecords(partition, cut)).isEqualTo(new Wire.Deletion(Errors.NONE, cut));
            if (cut == 203) {
                restart();
            }
            assertThat(Errors.forCode(wire.fetch(partition, cut - 1).errorCode()))
                    .isEqualTo(Errors.OFFSET_OUT_OF_RANGE);
            assertThat(((MemoryRecords) wire.fetch(partition, cut).records())
                            .records()
                            .iterator()
                            .next()
                            .offset())
                    .as("the first record that is sent")
                    .isEqualTo(cut);
            assertThat(offsetOf(partition, OffsetSpec.forTimestamp(0))).isEqualTo(cut);
            assertThat(read(partition, (int) (300 - cut))).isEqualTo(numbers(cut, 300));
            await().atMost(REMOVAL).until(() -> objectsOf(stem).firstKey() == holder);
        }
        wire.deleteRecords(partition, -1);
        await().atMost(REMOVAL).until(() -> objectsOf(stem).isEmpty());
    }

    @Test
    void retentionAndDeletingTheTopicRemoveObjects() throws Exception {
        TopicPartition partition = tiered("expiring", 20_000);
        write(partition, 0, 300);
        awaitOnlyInStoreBelow(partition, 270);
        String stem = fileStemOf(partition);

        cli.out("topic alter expiring -c retention.bytes=100000");
        await().atMost(REMOVAL).until(() -> objectsOf(stem).firstKey() > 180);
        assertThat(offsetOf(partition, OffsetSpec.earliest()))
                .isEqualTo(objectsOf(stem).firstKey())
                .isLessThan(205);

        admin.deleteTopics(List.of("expiring")).all().get();
        await().atMost(REMOVAL).until(() -> objectsOf(stem).isEmpty());
    }

    @Test
    void aMissingShortOrDamagedObjectIsAnErrorForItsRecordsAlone() throws Exception {
        TopicPartition partition = tiered("harmed", 20_000);
        write(partition, 0, 120);
        awaitOnlyInStoreBelow(partition, 90);
        List<Map.Entry<Long, String>> objects =
                List.copyOf(objectsOf(fileStemOf(partition)).entrySet());
        ObjectStore store = fixture.store();
        byte[] flipped;
        try (InputStream in = store.get(objects.get(2).getValue(), 0, 1 << 20)) {
            flipped = in.readAllBytes();
        }
        flipped[5000] ^= 1;
        store.delete(List.of(objects.get(0).getValue()));
        store.put(objects.get(1).getValue(), StoreFixture.bodyOf(new byte[100]), () -> false);
        store.put(objects.get(2).getValue(), StoreFixture.bodyOf(flipped), () -> false);

        Wire wire = new Wire(node.bootstrapServers());
        List<String> findings =
                List.of(" is missing", " is damaged: it has 100 bytes", " is damaged: the block at byte 0");
        for (int index = 0; index < findings.size(); index++) {
            long offset = objects.get(index).getKey();
            await().atMost(Topics.PATIENCE)
                    .untilAsserted(() -> assertThat(
                                    Errors.forCode(wire.fetch(partition, offset).errorCode()))
                            .isEqualTo(Errors.KAFKA_STORAGE_ERROR));
            assertThat(node.log()).contains(objects.get(index).getValue() + findings.get(index));
        }
        await().atMost(Topics.PATIENCE)
                .until(() ->
                        wire.fetch(partition, objects.get(3).getKey()).records().sizeInBytes() > 0);
    }

    @Test
    void whileTheStoreIsAwayTheTailIsServedAndNothingLeavesTheDisk() throws Exception {
        TopicPartition partition = tiered("patient", 20_000);
        write(partition, 0, 100);
        awaitOnlyInStoreBelow(partition, 80);
        int logLength = node.log().length();

        String failing = "weir_tier_store_failing{reason=\"" + fixture.breakDown() + "\"} 1.0";
        try (var old = clients.consumer(Map.of());
                var tail = clients.consumer(Map.of())) {
            old.assign(List.of(partition));
            await().atMost(Topics.PATIENCE).pollInSameThread().until(() -> {
                assertThat(old.poll(Duration.ofMillis(200))).isEmpty();
                return metrics().contains(failing);
            });
            write(partition, 100, 200);
            tail.assign(List.of(partition));
            tail.seek(partition, 100);
            assertThat(Topics.take(tail, 100)).hasSize(100);
            assertThat(offsetOf(partition, OffsetSpec.earliestLocal())).isLessThanOrEqualTo(100);
            assertThat(metrics()).containsPattern("weir_tier_upload_backlog_bytes\\{topic=\"patient\"} \\d{5}");
            assertThat(node.log().substring(logLength).lines())
                    .singleElement()
                    .asString()
                    .contains("The object store is failing");
        } finally {
            fixture.mend();
        }

        awaitOnlyInStoreBelow(partition, 180);
        assertThat(read(partition, 200)).isEqualTo(numbers(0, 200));
        await().atMost(Topics.PATIENCE).until(() -> !metrics().contains(failing));
    }

    @Test
    void settingsThatCannotWorkAreRefusedAndTurningItOffNeedsConsent() throws Exception {
        String tier = " -c remote.storage.enable=true";
        assertThat(cli.failure("topic create both -c cleanup.policy=compact" + tier))
                .contains("A compacted topic cannot be tiered");
        assertThat(cli.failure("topic create odd -c retention.ms=5 -c local.retention.ms=6" + tier))
                .contains("local.retention.ms (6) would keep more than retention.ms (5)");
        cli.out("topic create once -c cleanup.policy=compact");
        cli.out("topic alter once -c cleanup.policy=delete");
        assertThat(cli.failure("topic alter once" + tier)).contains("has been compacted cannot be tiered");

        TopicPartition partition = tiered("withdrawn", 20_000);
        write(partition, 0, 100);
        awaitOnlyInStoreBelow(partition, 80);
        String stem = fileStemOf(partition);
        assertThat(cli.failure("topic alter withdrawn -c remote.storage.enable=false"))
                .contains("remote.log.delete.on.disable=true");
        cli.out("topic alter withdrawn -c remote.storage.enable=false -c remote.log.delete.on.disable=true");
        await().atMost(REMOVAL)
                .until(() -> offsetOf(partition, OffsetSpec.earliest()) >= 80
                        && objectsOf(stem).headMap(80L).isEmpty());
        assertThat(cli.failure("topic alter withdrawn -c cleanup.policy=compact"))
                .contains("has been tiered cannot be compacted");
    }
}
