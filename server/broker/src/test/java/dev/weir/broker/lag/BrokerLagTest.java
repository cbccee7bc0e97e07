package dev.weir.broker.lag;

import static dev.weir.broker.testing.TestBroker.get;
import static dev.weir.lag.LagFigure.DELETED_UNREAD;
import static dev.weir.lag.LagFigure.LAG;
import static dev.weir.lag.LagFigure.MESSAGE_GAP_SECONDS;
import static dev.weir.lag.LagFigure.OFFSET_LAG;
import static dev.weir.lag.LagFigure.PRODUCTION_RATE;
import static dev.weir.lag.LagFigure.RETENTION_HEADROOM_SECONDS;
import static dev.weir.lag.LagFigure.TIME_LAG_SECONDS;
import static dev.weir.lag.LagFigure.WAIT_SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.Requests;
import dev.weir.broker.testing.TestBroker;
import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.LagScope;
import dev.weir.lag.LagStatus;
import dev.weir.lag.LagSummary;
import dev.weir.lag.PartitionProduction;
import dev.weir.lag.kafka.ClusterLag;
import dev.weir.log.sim.Batches;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A real broker whose wall clock the tests move. Each test has a topic and a group of the same name. */
class BrokerLagTest {
    private static final long MINUTE = 60_000;
    private static final AtomicInteger NAMES = new AtomicInteger();
    private static TestBroker broker;

    private final String name = "lag-" + NAMES.incrementAndGet();
    private final TopicPartition partition = new TopicPartition(name, 0);
    private Requests topic;

    @BeforeAll
    static void start(@TempDir Path directory) {
        broker = TestBroker.start(directory, "log_retention_check_interval_ms=86400000");
        broker.stopClock();
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    private void create(int partitions, String... config) {
        topic = Requests.forNewTopic(broker, name, partitions, config);
    }

    private static long now() {
        return broker.now().toEpochMilli();
    }

    private void write(CompressionType codec, LongStream timestamps) {
        ByteBuffer batch = Batches.of(
                codec,
                timestamps
                        .mapToObj(time -> Batches.record(time, "x".repeat(100)))
                        .toList());
        try (RawClient client = broker.connect()) {
            assertThat(topic.send(client, 0, batch).errorCode()).isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void write(int records) {
        write(CompressionType.NONE, LongStream.generate(BrokerLagTest::now).limit(records));
    }

    private void commit(long offset) {
        get(broker.admin()
                .alterConsumerGroupOffsets(name, Map.of(partition, new OffsetAndMetadata(offset)))
                .all());
    }

    private LagReport report() {
        return broker.broker().lag().report().only(new LagScope(name, name));
    }

    private LagSummary summary() {
        return report().rows().get(0).summary();
    }

    private void assertFigures(Map<LagFigure, Number> expected) {
        LagSummary summary = summary();
        expected.forEach((figure, value) ->
                assertThat(summary.get(figure)).as(figure.field()).isEqualTo(FigureValue.exact(value.doubleValue())));
    }

    private void assertNothingToRead() {
        assertFigures(Map.of(LAG, 0, TIME_LAG_SECONDS, 0, WAIT_SECONDS, 0));
    }

    @Test
    void aBurstAfterAnIdleDayHasWaitedSecondsNotADay() {
        create(1);
        write(10);
        commit(10);
        broker.advanceClock(Duration.ofDays(1));
        assertNothingToRead();
        assertFigures(Map.of(MESSAGE_GAP_SECONDS, 86_400));
        assertThat(summary().status()).isEqualTo(LagStatus.OK);

        write(500);
        broker.advanceClock(Duration.ofSeconds(5));
        assertFigures(Map.of(LAG, 500, WAIT_SECONDS, 5, TIME_LAG_SECONDS, 0));
        assertThat(summary().status()).isEqualTo(LagStatus.OK);
    }

    @Test
    void aRecordUnreadForSixHoursIsSoStraightAfterARestart() {
        create(1);
        commit(0);
        write(1);
        broker.advanceClock(Duration.ofHours(2));
        broker.restart(() -> broker.advanceClock(Duration.ofHours(4)));
        assertFigures(Map.of(LAG, 1, WAIT_SECONDS, 6 * 3600, TIME_LAG_SECONDS, 0));
        assertThat(summary().status()).isEqualTo(LagStatus.STALLED);
        assertThat(summary().estimated()).isEmpty();
        await().untilAsserted(() -> assertFigures(Map.of(PRODUCTION_RATE, 0)));
    }

    @Test
    void aGroupThatHasJustStartedOnABacklogIsNotYetCalledStalled() {
        create(1);
        write(10);
        broker.advanceClock(Duration.ofHours(1));
        commit(0);
        // That was a seek, and nobody reads yet.
        assertThat(summary().status()).isEqualTo(LagStatus.STALLED);
        try (var consumer = broker.consumer("group.id=" + name, "enable.auto.commit=false", "max.poll.records=1")) {
            consumer.subscribe(List.of(name));
            assertThat(consumer.poll(Duration.ofSeconds(30))).hasSize(1);
            consumer.commitSync();
            assertThat(summary().status()).isEqualTo(LagStatus.CATCHING_UP);
        }
        broker.advanceClock(Duration.ofMinutes(1));
        assertThat(summary())
                .returns(LagStatus.STALLED, LagSummary::status)
                .returns(false, LagSummary::statusEstimated);
    }

    @Test
    void deletedRecordsAreLostAndNotLag() {
        create(1);
        write(1000);
        commit(10);
        assertFigures(Map.of(LAG, 990, DELETED_UNREAD, 0));
        get(broker.admin()
                .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(400)))
                .all());
        assertFigures(Map.of(LAG, 600, DELETED_UNREAD, 390));
        get(broker.admin()
                .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(1000)))
                .all());
        assertNothingToRead();
        assertFigures(Map.of(OFFSET_LAG, 990, DELETED_UNREAD, 990));
        assertThat(summary().status()).isEqualTo(LagStatus.LOSING_DATA);
    }

    @Test
    void anEmptyPartitionOneWithoutACommitAndACommitPastTheEnd() {
        create(2);
        commit(0);
        assertNothingToRead();
        LagRow uncommitted = report().rows().get(1);
        assertThat(uncommitted.committedOffset()).isNull();
        assertThat(uncommitted.summary().status()).isEqualTo(LagStatus.NO_COMMIT);
        assertThat(uncommitted.summary().get(LAG)).isEqualTo(FigureValue.ZERO);

        write(3);
        commit(Long.MAX_VALUE);
        assertFigures(Map.of(LAG, 0, OFFSET_LAG, 0));
        assertThat(summary().status()).isEqualTo(LagStatus.PAST_END);
        assertFigures(Map.of(OFFSET_LAG, 0, MESSAGE_GAP_SECONDS, 0));
    }

    /** It is wide enough that commits are copied in several steps, and partitions are seen in several visits. */
    @Test
    void everyRowOfAWideReportIsItsOwn() throws IOException {
        int partitions = 300;
        create(partitions);
        try (RawClient client = broker.connect()) {
            for (int index = 0; index < partitions; index++) {
                List<SimpleRecord> records = LongStream.rangeClosed(0, index)
                        .mapToObj(offset -> Batches.record(now() + 1000 * offset, "x"))
                        .toList();
                assertThat(topic.send(client, index, Batches.of(CompressionType.NONE, records))
                                .errorCode())
                        .isZero();
            }
        }
        Random random = new Random(1);
        Map<String, Map<TopicPartition, OffsetAndMetadata>> commits = new HashMap<>();
        for (int group = 0; group < 20; group++) {
            Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
            random.ints(partitions, 0, partitions)
                    .forEach(index -> offsets.put(
                            new TopicPartition(name, index), new OffsetAndMetadata(random.nextInt(index + 1))));
            get(broker.admin()
                    .alterConsumerGroupOffsets(name + "-" + group, offsets)
                    .all());
            commits.put(name + "-" + group, offsets);
        }

        List<LagRow> rows =
                broker.broker().lag().report().only(new LagScope(null, name)).rows();

        assertThat(rows).hasSize(commits.size() * partitions);
        for (LagRow row : rows) {
            OffsetAndMetadata commit = commits.get(row.group()).get(new TopicPartition(name, row.partition()));
            if (commit == null) {
                assertThat(row.summary().status()).isEqualTo(LagStatus.NO_COMMIT);
            } else {
                double unread = (double) (row.partition() + 1 - commit.offset());
                assertThat(row.summary().figures())
                        .containsEntry(LAG, FigureValue.exact(unread))
                        .containsEntry(TIME_LAG_SECONDS, FigureValue.exact(unread - 1));
            }
        }
    }

    @Test
    void aGroupThatHasJoinedAndNotCommittedShows() {
        create(1);
        write(1);
        try (var consumer = broker.consumer("group.id=" + name)) {
            consumer.subscribe(List.of(name));
            assertThat(consumer.poll(Duration.ofSeconds(30))).hasSize(1);
            assertThat(summary().status()).isEqualTo(LagStatus.NO_COMMIT);
            assertThat(summary().get(LAG)).isEqualTo(FigureValue.estimate(1));
        }
    }

    @ParameterizedTest
    @EnumSource(CompressionType.class)
    void aCommitMayLieInsideABatch(CompressionType codec) {
        create(1);
        write(codec, LongStream.range(0, 100).map(i -> now() - (100 - i) * 1000));
        commit(37);
        assertFigures(Map.of(LAG, 63, TIME_LAG_SECONDS, 62, MESSAGE_GAP_SECONDS, 64, WAIT_SECONDS, 0));
    }

    @ParameterizedTest
    @CsvSource({
        // The producer's codec; the topic's setting; time lag; message gap.
        "GZIP, compression.type=zstd, 62, 64",
        "NONE, compression.type=gzip, 62, 64",
        "GZIP, compression.type=uncompressed, 62, 64",
        "GZIP, message.timestamp.type=LogAppendTime, 0, 0"
    })
    void aBatchThatTheBrokerRewroteHasTheTimesThatReadersSee(
            CompressionType codec, String setting, int timeLag, int gap) {
        create(1, setting);
        write(codec, LongStream.range(0, 1000).map(i -> now() - (1000 - i) * 1000));
        commit(937);
        assertFigures(Map.of(LAG, 63, TIME_LAG_SECONDS, timeLag, MESSAGE_GAP_SECONDS, gap));
    }

    @ParameterizedTest
    @CsvSource({
        // The minutes by which the clocks of three records are ahead; time lag; message gap.
        "30, 30, 30, 0, 0",
        "-1440, -1440, -1440, 0, 86407",
        "-1440, 30, -1440, 0, 86407",
        "0, -1440, 30, 88200, 7"
    })
    void producersClocksMakeNothingNegativeAndLeaveTheWaitAlone(
            long read, long first, long last, int timeLag, int gap) {
        create(1);
        write(CompressionType.NONE, LongStream.of(read, first, last).map(minutes -> now() + minutes * MINUTE));
        commit(1);
        broker.advanceClock(Duration.ofSeconds(7));
        assertFigures(Map.of(WAIT_SECONDS, 7, TIME_LAG_SECONDS, timeLag, MESSAGE_GAP_SECONDS, gap));
    }

    @Test
    void recordsWithoutTimestampsStillHaveAWait() {
        create(1);
        write(CompressionType.NONE, LongStream.of(-1, -1, -1));
        commit(1);
        broker.advanceClock(Duration.ofSeconds(7));
        assertFigures(Map.of(LAG, 2, WAIT_SECONDS, 7));
        assertThat(summary().figures()).doesNotContainKeys(TIME_LAG_SECONDS, MESSAGE_GAP_SECONDS);
    }

    @Test
    void eachOfManySegmentsHasItsOwnWaitAndHeadroom() {
        create(1, "retention.ms=" + 10 * MINUTE, "segment.ms=" + 3 * MINUTE / 2);
        for (int minute = 0; minute < 6; minute++) {
            write(100);
            broker.advanceClock(Duration.ofMinutes(1));
        }
        for (int minute = 0; minute < 6; minute++) {
            commit(100L * minute + 50);
            // A segment holds two of the batches, and goes when the later is ten minutes old.
            int headroomMinutes = 10 - 6 + (minute | 1);
            assertFigures(Map.of(
                    LAG, 550 - 100 * minute,
                    WAIT_SECONDS, (6 - minute) * 60,
                    TIME_LAG_SECONDS, (5 - minute) * 60,
                    RETENTION_HEADROOM_SECONDS, headroomMinutes * 60));
        }
    }

    @Test
    void waitsGrowAgainOnceAClockThatWasAheadIsRight() {
        create(1);
        commit(0);
        broker.restart(() -> broker.advanceClock(Duration.ofDays(365)));
        write(1);
        assertFigures(Map.of(LAG, 1, WAIT_SECONDS, 0));
        broker.advanceClock(Duration.ofDays(-365));

        await().until(() -> {
            broker.advanceClock(Duration.ofSeconds(1));
            return summary().get(WAIT_SECONDS).value() >= 5;
        });
    }

    @Test
    void aLimitOnSizeGivesHeadroomAtThePaceOfWriting() {
        create(1, "retention.ms=-1", "retention.bytes=1048576", "segment.bytes=1048576");
        commit(0);
        write(1000);
        LagSummary summary = summary();
        // Each record takes about 112 bytes, and its segment goes once it and another MiB are full.
        double recordsToGo = summary.get(RETENTION_HEADROOM_SECONDS).value()
                * summary.get(PRODUCTION_RATE).value();
        assertThat(recordsToGo).isCloseTo(2 * 1048576 / 112.0 - 1000, within(300.0));
        assertThat(summary.estimated()).containsExactly("retention_headroom_seconds");
    }

    @Test
    void productionIsReportedForATopicThatNobodyReads() {
        create(2);
        write(25);
        assertThat(report().rows()).isEmpty();
        assertThat(report().production())
                .extracting(PartitionProduction::producedRecords)
                .containsExactly(25L, 0L);
        assertThat(report().production().get(0).rate().value()).isStrictlyBetween(0.0, 25.001);
    }

    @Test
    void aReaderThatCommitsAndTrimsRightBehindTheWriterIsNeverAheadOrLosing() {
        create(1);
        commit(0);
        CompletableFuture<Void> traffic = CompletableFuture.runAsync(() -> {
            for (long end = 5; end <= 1000; end += 5) {
                write(5);
                commit(end);
                get(broker.admin()
                        .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(end)))
                        .all());
            }
        });
        do {
            LagRow row = report().rows().get(0);
            assertThat(row.committedOffset()).isLessThanOrEqualTo(row.endOffset());
            assertThat(row.summary().get(LAG).value())
                    .isBetween(0.0, (double) (row.endOffset() - row.committedOffset()));
            assertThat(row.summary().get(DELETED_UNREAD)).isEqualTo(FigureValue.ZERO);
        } while (!traffic.isDone());
        get(traffic);
    }

    @Test
    void aClientWithOnlyTheKafkaAddressGetsTheBrokersOwnFigures() {
        create(1);
        write(3);
        commit(1);
        broker.advanceClock(Duration.ofMinutes(3));
        Duration any = Duration.ofSeconds(30);
        var options = new ClusterLag.Options(new LagScope(name, null), any, any, any);
        try (var cluster = new ClusterLag(Map.of("bootstrap.servers", broker.bootstrapServers()), options)) {
            assertThat(cluster.report().rows())
                    .singleElement()
                    .satisfies(
                            row -> assertThat(row.summary().get(WAIT_SECONDS)).isEqualTo(FigureValue.exact(180)));
            assertThat(cluster.isOutside()).isFalse();
        }
    }
}
