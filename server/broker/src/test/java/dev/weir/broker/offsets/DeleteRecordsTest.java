package dev.weir.broker.offsets;

import static dev.weir.broker.testing.Requests.recordsOf;
import static dev.weir.broker.testing.TestBroker.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.Requests;
import dev.weir.broker.testing.TestBroker;
import dev.weir.log.sim.Batches;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeleteRecordsTest {
    @TempDir
    Path dataDir;

    TestBroker broker;
    private RawClient client;
    private Requests topic;

    @BeforeEach
    void start() {
        broker = startBroker("journal_checkpoint_bytes=8192", "log_retention_ms=-1");
        client = broker.connect();
        topic = Requests.forNewTopic(broker, "events", 1, topicSettings());
    }

    TestBroker startBroker(String... settings) {
        return TestBroker.start(dataDir, settings);
    }

    String[] topicSettings() {
        return new String[] {"segment.bytes=2048"};
    }

    /** Waits until what has been written lies where it should before it is cut. */
    void awaitPlacement() {}

    @AfterEach
    void stop() {
        broker.close();
    }

    private void restart() {
        broker.restart();
        client = broker.connect();
    }

    /** Record n has timestamp 1000 + n. With one record in each batch, a segment holds ten. */
    private void write(int batches, int recordsEach, CompressionType codec) {
        long offset = topic.offsetAt(client, -1);
        for (int batch = 0; batch < batches; batch++) {
            List<SimpleRecord> records = new ArrayList<>();
            for (int i = 0; i < recordsEach; i++, offset++) {
                records.add(Batches.record(1000 + offset, "%0125d".formatted(offset)));
            }
            assertThat(topic.send(client, 0, Batches.of(codec, records)).errorCode())
                    .isZero();
        }
        awaitPlacement();
    }

    private void write(int records) {
        write(records, 1, CompressionType.NONE);
    }

    private long cut(long offset) {
        var result = topic.deleteRecords(client, 0, offset, 2);
        assertThat(Errors.forCode(result.errorCode())).isEqualTo(Errors.NONE);
        return result.lowWatermark();
    }

    private void assertRefused(Requests target, int partition, long offset, Errors error) {
        for (int version = 0; version <= 2; version++) {
            var result = target.deleteRecords(client, partition, offset, version);
            assertThat(Errors.forCode(result.errorCode())).isEqualTo(error);
            assertThat(result.lowWatermark()).isEqualTo(-1);
        }
    }

    /** The start and the last record can be read; the offsets on either side of the log cannot. */
    private void assertHolds(long start, long end) {
        assertThat(topic.offsetAt(client, -2)).isEqualTo(start);
        assertThat(topic.offsetAt(client, -1)).isEqualTo(end);
        assertThat(topic.read(client, 0, start - 1).errorCode()).isEqualTo(Errors.OFFSET_OUT_OF_RANGE.code());
        assertThat(topic.read(client, 0, end + 1).errorCode()).isEqualTo(Errors.OFFSET_OUT_OF_RANGE.code());
        assertThat(topic.read(client, 0, start).logStartOffset()).isEqualTo(start);
        for (long next = start; next < end; ) {
            long from = next;
            var read = recordsOf(topic.read(client, 0, from)).stream()
                    .filter(record -> record.offset() >= from)
                    .toList();
            assertThat(read).isNotEmpty();
            for (var record : read) {
                assertThat(record.offset()).isEqualTo(next++).isEqualTo(Long.parseLong(record.value()));
            }
        }
    }

    Stream<String> namesOfSegments() throws IOException {
        try (Stream<Path> files = Files.walk(dataDir)) {
            return files
                    .map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".log"))
                    .toList()
                    .stream();
        }
    }

    private List<Long> storedSegments() throws IOException {
        return namesOfSegments()
                .map(name -> Long.valueOf(name.split("-", -1)[2]))
                .sorted()
                .toList();
    }

    @Test
    void theSameSegmentIsCutSeveralTimesRunning() {
        write(30);
        for (long offset = 11; offset <= 15; offset++) {
            assertThat(cut(offset)).isEqualTo(offset);
            assertHolds(offset, 30);
        }
        restart();
        assertHolds(15, 30);
    }

    @ParameterizedTest
    @ValueSource(longs = {19, 20, 21, 25, 59, 60})
    void atAndBetweenSegmentBoundariesOnlyTheSegmentsWhollyBelowGo(long offset) {
        write(100);
        Awaitility.await()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(storedSegments()).contains(0L, 10L, 20L, 60L));

        assertThat(cut(offset)).isEqualTo(offset);
        assertHolds(offset, 100);
        Awaitility.await().ignoreExceptions().until(() -> storedSegments().get(0) == offset / 10 * 10);
        restart();
        assertHolds(offset, 100);
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "ZSTD", "GZIP"})
    void insideABatchTheCutIsExactAndAConsumerSeesNothingBelowIt(CompressionType codec) {
        write(3, 10, codec);
        assertThat(cut(14)).isEqualTo(14);

        assertHolds(14, 30);
        assertThat(topic.offsetAt(client, 0)).isEqualTo(14);
        assertThat(topic.offsetAt(client, 1012)).isEqualTo(14);
        assertThat(topic.offsetAt(client, 1017)).isEqualTo(17);
        KafkaConsumer<String, String> consumer = broker.consumer();
        consumer.assign(List.of(new TopicPartition("events", 0)));
        assertThat(consumer.poll(Duration.ofSeconds(30)).iterator().next().offset())
                .isEqualTo(14);
    }

    @Test
    void anEmptyLogAndALogOfOneRecord() {
        assertThat(cut(0)).isZero();
        assertThat(cut(-1)).isZero();
        assertRefused(topic, 0, 1, Errors.OFFSET_OUT_OF_RANGE);
        write(1);
        assertThat(cut(0)).isZero();
        assertHolds(0, 1);
        assertThat(cut(1)).isEqualTo(1);
        assertHolds(1, 1);
    }

    @Test
    void aWindowOfTwoRecords() {
        write(40);
        assertThat(cut(38)).isEqualTo(38);

        assertHolds(38, 40);
        assertThat(topic.offsetAt(client, 0)).isEqualTo(38);
        assertThat(cut(39)).isEqualTo(39);
        assertHolds(39, 40);
    }

    @Test
    void atOrBelowTheStartTheReplyIsTheCurrentStart() {
        write(10);
        cut(5);

        assertThat(cut(5)).isEqualTo(5);
        assertThat(cut(4)).isEqualTo(5);
        assertThat(cut(0)).isEqualTo(5);
        assertHolds(5, 10);
    }

    @Test
    void minusOneEmptiesTheLogAndOffsetsCarryOn() {
        write(25);
        assertThat(cut(-1)).isEqualTo(25);

        assertHolds(25, 25);
        assertThat(topic.offsetAt(client, 0)).isEqualTo(-1);
        assertThat(topic.offsetAt(client, -3)).isEqualTo(-1);
        restart();
        write(2);
        assertHolds(25, 27);
    }

    @Test
    void aRefusalChangesNothing() {
        write(10);

        assertRefused(topic, 0, 11, Errors.OFFSET_OUT_OF_RANGE);
        assertRefused(topic, 0, -2, Errors.OFFSET_OUT_OF_RANGE);
        assertRefused(topic, 0, -123, Errors.OFFSET_OUT_OF_RANGE);
        assertRefused(topic, 15, 1, Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertRefused(topic, -1, 1, Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertRefused(new Requests("missing", Uuid.ZERO_UUID), 0, 1, Errors.UNKNOWN_TOPIC_OR_PARTITION);
        for (String internal : List.of("__consumer_offsets", "__transaction_state", "__share_group_state")) {
            assertRefused(new Requests(internal, Uuid.ZERO_UUID), 0, 1, Errors.INVALID_TOPIC_EXCEPTION);
        }
        assertHolds(0, 10);
    }

    @Test
    void onlyAPolicyOfCompactAloneRefusesAndItIsTestedBeforeTheOffset() {
        assertRefused(
                Requests.forNewTopic(broker, "compact", 1, "cleanup.policy=compact"), 0, 99, Errors.POLICY_VIOLATION);
        for (String policy : List.of("compact,delete", "")) {
            topic = Requests.forNewTopic(broker, "policy" + policy.length(), 1, "cleanup.policy=" + policy);
            write(3);
            assertThat(cut(2)).isEqualTo(2);
        }
    }

    @Test
    void theLargestTimestampNeverNamesADeletedRecord() {
        List<SimpleRecord> records = Stream.of(9000, 5000, 7000, 6000)
                .map(time -> Batches.record(time, "0"))
                .toList();
        topic.send(client, 0, Batches.of(CompressionType.SNAPPY, records));
        write(30);
        cut(1);

        assertThat(topic.offsetAt(client, -3)).isEqualTo(2);
        assertThat(topic.offsetAt(client, 8000)).isEqualTo(-1);
        cut(4);
        assertThat(topic.offsetAt(client, -3)).isEqualTo(33);
        assertThat(topic.offsetAt(client, 1020)).isEqualTo(20);
    }

    @Test
    void anIdempotentRetryAfterDeletingEverythingAndRestartingIsNotStoredAgain() {
        topic.send(client, 0, Batches.idempotent(7, 0, 0, "0", "1"));
        topic.send(client, 0, Batches.idempotent(7, 0, 2, "2"));
        cut(-1);
        restart();

        var retry = topic.send(client, 0, Batches.idempotent(7, 0, 2, "2"));
        assertThat(retry.errorCode()).isZero();
        assertThat(retry.baseOffset()).isEqualTo(2);
        assertHolds(3, 3);
        assertThat(topic.send(client, 0, Batches.idempotent(7, 0, 3, "3")).baseOffset())
                .isEqualTo(3);
    }

    @Test
    void duringProduceAndFetchNoReadIsWrongAndNoneIsOfADeletedOffset() {
        AtomicLong acknowledgedStart = new AtomicLong();
        CompletableFuture<Void> writing = CompletableFuture.runAsync(() -> write(600, 3, CompressionType.NONE));
        RawClient deleter = broker.connect();
        CompletableFuture<Void> deleting = CompletableFuture.runAsync(
                () -> {
                    while (!writing.isDone()) {
                        long offset = Math.max(0, topic.offsetAt(deleter, -1) - 100);
                        acknowledgedStart.set(
                                topic.deleteRecords(deleter, 0, offset, 2).lowWatermark());
                    }
                },
                task -> new Thread(task).start());

        RawClient reader = broker.connect();
        Random random = new Random(1);
        int recordsRead = 0;
        while (!writing.isDone()) {
            long start = acknowledgedStart.get();
            long offset = Math.max(0, start - 3 + random.nextInt(20));
            var partition = topic.read(reader, 0, offset);
            if (offset < start || partition.errorCode() != 0) {
                assertThat(Errors.forCode(partition.errorCode())).isEqualTo(Errors.OFFSET_OUT_OF_RANGE);
            }
            assertThat(recordsOf(partition)).allMatch(record -> Long.parseLong(record.value()) == record.offset());
            recordsRead += recordsOf(partition).size();
            assertThat(topic.offsetAt(reader, 0)).matches(found -> found >= start || found == -1);
        }
        get(writing);
        get(deleting);
        assertThat(recordsRead).isPositive();
        assertThat(acknowledgedStart.get()).isPositive();
        assertHolds(acknowledgedStart.get(), 1800);
    }

    @Test
    void aPartitionThatIsOfflineReportsStorageTroubleAndOthersCarryOn() throws IOException {
        topic = Requests.forNewTopic(broker, "plain", 1, "segment.bytes=2048");
        Requests other = Requests.forNewTopic(broker, "other", 1);
        write(100);
        Path segment = Awaitility.await().until(this::checkpointedSegment, Objects::nonNull);
        Path manifest = segment.getParent().resolveSibling("journal.manifest");
        broker.restart(() -> assertThat(manifest.toFile().delete()).isTrue());
        client = broker.connect();

        assertRefused(topic, 0, 1, Errors.KAFKA_STORAGE_ERROR);
        assertThat(topic.read(client, 0, 0).errorCode()).isEqualTo(Errors.KAFKA_STORAGE_ERROR.code());
        assertThat(storedSegments()).contains(10L);
        assertThat(other.send(client, 0, Batches.of("v")).errorCode()).isZero();
    }

    private Path checkpointedSegment() throws IOException {
        try (Stream<Path> files = Files.walk(dataDir)) {
            return files.filter(file -> file.toString().endsWith("-0-0-0.log"))
                    .filter(file -> Stream.of(file.getParent()
                                    .resolveSibling("checkpoints")
                                    .toFile()
                                    .list())
                            .anyMatch(name -> name.endsWith(".checkpoint")))
                    .findAny()
                    .orElse(null);
        } catch (UncheckedIOException renamedMeanwhile) {
            return null;
        }
    }
}
