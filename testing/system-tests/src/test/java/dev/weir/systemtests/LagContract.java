package dev.weir.systemtests;

import static dev.weir.lag.LagFigure.DELETED_UNREAD;
import static dev.weir.lag.LagFigure.LAG;
import static dev.weir.lag.LagFigure.MESSAGE_GAP_SECONDS;
import static dev.weir.lag.LagFigure.OFFSET_LAG;
import static dev.weir.lag.LagFigure.PRODUCTION_RATE;
import static dev.weir.lag.LagFigure.RETENTION_HEADROOM_SECONDS;
import static dev.weir.lag.LagFigure.TIME_LAG_SECONDS;
import static dev.weir.lag.LagFigure.WAIT_SECONDS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.HttpCalls;
import dev.weir.harness.Program;
import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagRow;
import dev.weir.lag.LagScope;
import dev.weir.lag.LagStatus;
import dev.weir.lag.LagSummary;
import dev.weir.lag.json.LagJsonReader;
import dev.weir.lag.kafka.ClusterSource;
import dev.weir.lag.monitor.LagModel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Lag on any broker. Each case is put both to {@code weir lag} and to the outside source, which runs on a clock that
 * the test moves. Each test has a topic and a group of the same name.
 */
abstract class LagContract extends SharedBroker {
    static final long MINUTE = 60_000;

    private final AtomicLong elapsedMillis = new AtomicLong();
    private ClusterSource source;

    Admin admin;
    CliFixture cli;
    LagModel outside;
    String name;
    TopicPartition partition;
    long now;

    @BeforeEach
    void connect() {
        name = uniqueName();
        partition = new TopicPartition(name, 0);
        now = System.currentTimeMillis();
        admin = broker.clients().admin();
        cli = new CliFixture(broker);
        elapsedMillis.set(0);
        source = sourceOn(() -> elapsedMillis.get() * 1_000_000);
        outside = new LagModel(source, LagModel.DEFAULT_WINDOW, Duration.ofSeconds(1));
    }

    private ClusterSource sourceOn(LongSupplier nanoClock) {
        return new ClusterSource(
                Map.of("bootstrap.servers", broker.bootstrapServers()),
                Topics.PATIENCE,
                new LagScope(name, name),
                () -> Instant.ofEpochMilli(now + elapsedMillis.get()),
                nanoClock);
    }

    @AfterEach
    void disconnect() {
        source.close();
        admin.close(Duration.ZERO);
    }

    void create(int partitions, Map<String, String> config) throws Exception {
        broker.clients().createTopic(name, partitions, config);
    }

    void pass(Duration time) {
        elapsedMillis.addAndGet(time.toMillis());
    }

    ProducerRecord<byte[], byte[]> record(long timestamp, String key) {
        return new ProducerRecord<>(name, 0, timestamp, key.getBytes(UTF_8), new byte[20]);
    }

    /** In as few compressed batches as will hold them. */
    void write(LongStream timestamps) throws Exception {
        try (var producer = broker.clients().producer(Map.of("compression.type", "gzip", "linger.ms", 10_000))) {
            send(producer, timestamps.mapToObj(time -> record(time, "key")));
        }
    }

    static void send(KafkaProducer<byte[], byte[]> producer, Stream<ProducerRecord<byte[], byte[]>> records)
            throws Exception {
        var receipts = records.map(producer::send).toList();
        producer.flush();
        for (Future<?> receipt : receipts) {
            receipt.get();
        }
    }

    static void eventually(ThrowingRunnable check) {
        await().atMost(Topics.PATIENCE).pollInSameThread().untilAsserted(check);
    }

    void write(int records) throws Exception {
        write(LongStream.generate(() -> now).limit(records));
    }

    void commit(long offset) throws Exception {
        admin.alterConsumerGroupOffsets(name, Map.of(partition, new OffsetAndMetadata(offset)))
                .all()
                .get();
    }

    LagSummary fromOutside() {
        return outside.report().rows().get(0).summary();
    }

    List<LagRow> fromTheCommand() {
        String rows = cli.out("lag --group %s --format json --sample 0", name);
        return LagJsonReader.read("{\"production\":[],\"problems\":[],\"partitions\":" + rows + "}")
                .rows();
    }

    void assertExactly(Map<LagFigure, Number> expected) {
        for (LagSummary summary : List.of(fromOutside(), fromTheCommand().get(0).summary())) {
            expected.forEach((figure, value) -> assertThat(summary.get(figure))
                    .as("%s of %s", figure, summary)
                    .isEqualTo(FigureValue.exact(value.doubleValue())));
        }
    }

    @Test
    void noRecordOneRecordNoCommitAndACommitPastTheEnd() throws Exception {
        create(2, Map.of());
        commit(0);
        assertExactly(Map.of(LAG, 0, TIME_LAG_SECONDS, 0, WAIT_SECONDS, 0));
        for (List<LagRow> rows : List.of(outside.report().rows(), fromTheCommand())) {
            assertThat(rows)
                    .extracting(
                            LagRow::committedOffset,
                            row -> row.summary().status(),
                            row -> row.summary().get(LAG))
                    .containsExactly(
                            tuple(0L, LagStatus.OK, FigureValue.ZERO),
                            tuple(null, LagStatus.NO_COMMIT, FigureValue.ZERO));
        }
        write(1);
        assertExactly(Map.of(LAG, 1, TIME_LAG_SECONDS, 0));
        commit(50);
        assertExactly(Map.of(LAG, 0, OFFSET_LAG, 0, TIME_LAG_SECONDS, 0, WAIT_SECONDS, 0));
        assertThat(fromOutside().status()).isEqualTo(LagStatus.PAST_END);
        Program.Result checked = cli.run("lag -g %s --sample 0 --max-wait 1h", name);
        assertThat(checked.out()).contains("past_end", "a commit is past the end of the log");
        assertThat(checked.exitCode()).isEqualTo(1);
    }

    /** The source reads its clock straight after the end offsets, so traffic from there always lands within a report. */
    @Test
    void aReaderRightBehindAFastWriterIsNeverAhead() throws Exception {
        create(1, Map.of());
        commit(0);
        AtomicLong written = new AtomicLong();
        LongSupplier clockWithTraffic = () -> {
            assertThatCode(() -> {
                        write(1);
                        commit(written.incrementAndGet());
                    })
                    .doesNotThrowAnyException();
            return 0;
        };
        try (ClusterSource raced = sourceOn(clockWithTraffic)) {
            LagRow row = new LagModel(raced, LagModel.DEFAULT_WINDOW, Duration.ofSeconds(1))
                    .report()
                    .rows()
                    .get(0);

            assertThat(row.endOffset()).isLessThan(written.get());
            assertThat(row.committedOffset()).isEqualTo(row.endOffset());
            assertThat(row.summary().get(LAG)).isEqualTo(FigureValue.ZERO);
        }
    }

    @Test
    void compactedGapsAreNotCounted() throws Exception {
        create(1, Map.of("cleanup.policy", "compact", "segment.ms", "1000", "min.cleanable.dirty.ratio", "0"));
        try (var producer = broker.clients().producer(Map.of())) {
            send(producer, IntStream.range(0, 20_000).mapToObj(i -> record(now - 60_000, "key-" + i % 10)));
            // On Apache Kafka its timestamp rolls the segment, which lets the cleaner at the others.
            producer.send(record(now, "last")).get();
        }
        commit(5);
        eventually(
                () -> assertThat(cli.out("topic consume %s --until-end", name)).hasLineCount(11));
        assertExactly(Map.of(OFFSET_LAG, 19_996, LAG, 11, TIME_LAG_SECONDS, 60));
    }

    @Test
    void aCommitInsideACompressedBatchAndTheExitCode() throws Exception {
        create(1, Map.of("retention.ms", Long.toString(60 * MINUTE)));
        write(LongStream.range(0, 300).map(i -> now - (300 - i) * 1000));
        commit(47);
        assertExactly(Map.of(LAG, 253, OFFSET_LAG, 253, TIME_LAG_SECONDS, 252));
        assertThat(fromOutside().get(MESSAGE_GAP_SECONDS)).isEqualTo(FigureValue.exact(254));
        assertThat(fromOutside().get(RETENTION_HEADROOM_SECONDS)).isEqualTo(FigureValue.estimate(3600 - 253));

        // From outside, the wait is estimated from the first timestamp, and is the longer of the two.
        assertThat(cli.out("lag -g %s --sample 0 --max-time-lag 5m", name))
                .containsPattern(" 253 +4m 12s .* (4m 12s|~[45]m[ \\ds]*) behind");
        Program.Result over = cli.run("lag -g %s --sample 0 --max-time-lag 4m", name);
        assertThat(over.exitCode()).isEqualTo(1);
        assertThat(over.err()).contains(name + "-0: 4m 12s is over --max-time-lag 4m");
    }

    @Test
    void deletedRecordsAreLostAndNotLag() throws Exception {
        create(1, Map.of());
        write(1000);
        commit(10);
        assertExactly(Map.of(LAG, 990, DELETED_UNREAD, 0));
        admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(1000)))
                .all()
                .get();
        assertExactly(Map.of(LAG, 0, OFFSET_LAG, 990, DELETED_UNREAD, 990, WAIT_SECONDS, 0));
        assertThat(fromOutside().status()).isEqualTo(LagStatus.LOSING_DATA);
    }

    /** Lag is reported while the marker is still there. */
    void commitBeforeAMarkerAndDeleteIt() throws Exception {
        create(1, Map.of());
        try (var producer = broker.clients().producer(Map.of("transactional.id", name))) {
            producer.initTransactions();
            producer.beginTransaction();
            send(producer, Stream.generate(() -> record(now, "read")).limit(3));
            producer.commitTransaction();
        }
        commit(3);
        eventually(() -> assertExactly(Map.of(OFFSET_LAG, 1)));
        assertExactly(Map.of(LAG, 0));
        admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(4)))
                .all()
                .get();
    }

    @Test
    void aDeletedMarkerIsNoLossButTheRecordAfterItIs() throws Exception {
        commitBeforeAMarkerAndDeleteIt();
        assertThat(fromOutside().get(DELETED_UNREAD)).isEqualTo(FigureValue.ZERO);
        assertThat(fromOutside().status()).isEqualTo(LagStatus.OK);

        write(1);
        admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(5)))
                .all()
                .get();
        assertThat(fromOutside().get(DELETED_UNREAD).value()).isEqualTo(1);
        assertThat(fromOutside().status()).isEqualTo(LagStatus.LOSING_DATA);
    }

    @Test
    void markersAndAbortedAndOpenTransactionsAreNotLag() throws Exception {
        create(1, Map.of());
        try (var producer = broker.clients().producer(Map.of("transactional.id", name))) {
            producer.initTransactions();
            producer.beginTransaction();
            send(producer, Stream.generate(() -> record(now - 9000, "read")).limit(3));
            producer.commitTransaction();
            commit(3);
            eventually(() -> assertExactly(Map.of(OFFSET_LAG, 1, LAG, 0, TIME_LAG_SECONDS, 0, WAIT_SECONDS, 0)));

            producer.beginTransaction();
            send(producer, Stream.generate(() -> record(now - 8000, "aborted")).limit(20_000));
            producer.abortTransaction();
            producer.beginTransaction();
            send(producer, Stream.of(record(now - 7000, "open"), record(now - 2000, "open")));
            assertExactly(Map.of(OFFSET_LAG, 20_004, LAG, 0, TIME_LAG_SECONDS, 0, WAIT_SECONDS, 0));
            assertThat(fromOutside().status()).isEqualTo(LagStatus.OK);

            producer.commitTransaction();
            eventually(() -> assertExactly(Map.of(OFFSET_LAG, 20_005, LAG, 2, TIME_LAG_SECONDS, 5)));
            assertThat(fromOutside().get(MESSAGE_GAP_SECONDS)).isEqualTo(FigureValue.exact(9));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 30, -1440})
    void aBurstAfterAnIdleDayHasWaitedSecondsWhateverItsProducersClockSays(long minutesAhead) throws Exception {
        create(1, Map.of());
        write(10);
        commit(10);
        outside.sample();
        pass(Duration.ofDays(1));
        assertThat(fromOutside().figures())
                .containsEntry(LAG, FigureValue.ZERO)
                .containsEntry(WAIT_SECONDS, FigureValue.ZERO);

        write(LongStream.of(5000, 9000, 0).map(millis -> now + minutesAhead * MINUTE + millis));
        pass(Duration.ofSeconds(1));
        outside.sample();
        pass(Duration.ofSeconds(4));
        assertThat(fromOutside().get(WAIT_SECONDS).value()).isBetween(4.0, 5.0);
        assertThat(fromOutside().estimated()).contains("wait_seconds");
        assertExactly(Map.of(LAG, 3, TIME_LAG_SECONDS, 0));
    }

    @Test
    void fromOutsideAWaitThatWasNotWatchedIsExactOnlyByTheBrokersStamp() throws Exception {
        create(1, Map.of());
        write(1);
        commit(0);
        pass(Duration.ofHours(6));
        assertThat(fromOutside().secondsBehind()).isEqualTo(FigureValue.estimate(6 * 3600));
        assertThat(fromOutside().status()).isEqualTo(LagStatus.STALLED);

        admin.deleteTopics(List.of(name)).all().get();
        await().atMost(Topics.PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> create(1, Map.of("message.timestamp.type", "LogAppendTime")));
        write(LongStream.of(now - 1440 * MINUTE, now - 1440 * MINUTE));
        commit(0);
        LagSummary recreated = fromOutside();
        assertThat(recreated.get(WAIT_SECONDS).estimated()).isFalse();
        assertThat(recreated.get(WAIT_SECONDS).value()).isBetween(6 * 3600.0 - 120, 6 * 3600.0);
        assertThat(recreated.get(PRODUCTION_RATE)).isNull();
    }

    @Test
    void aRecordFromTheFutureHasWaitedAtLeastAsLongAsItWasWatched() throws Exception {
        create(1, Map.of());
        write(LongStream.of(now + 30 * MINUTE));
        commit(0);
        outside.sample();
        pass(Duration.ofMinutes(5));

        assertThat(fromOutside().get(WAIT_SECONDS)).isEqualTo(FigureValue.estimate(300));
    }

    @Test
    void aSeekIsNotReadingButAMembersCommitIs() throws Exception {
        create(1, Map.of());
        write(1000);
        commit(0);
        outside.sample();
        pass(Duration.ofSeconds(15));
        commit(800);
        outside.sample();
        pass(Duration.ofSeconds(5));
        assertThat(fromOutside().get(LagFigure.CONSUMPTION_RATE)).isEqualTo(FigureValue.ZERO);
        assertThat(fromOutside().status()).isEqualTo(LagStatus.FALLING_BEHIND);
        LagSummary byCommand = fromTheCommand().get(0).summary();
        assertThat(byCommand.valueOr(LagFigure.CONSUMPTION_RATE, 0)).isZero();

        try (var member = broker.clients().consumer(Map.of("group.id", name))) {
            member.subscribe(List.of(name));
            Topics.take(member, 200);
            outside.sample();
            member.commitSync();
            pass(Duration.ofSeconds(5));
            assertThat(fromOutside().get(LagFigure.CONSUMPTION_RATE)).isEqualTo(FigureValue.exact(20));
        }
    }

    @Test
    void aHundredInAndEightyOutIsFallingBehind() throws Exception {
        create(1, Map.of());
        commit(0);
        outside.sample();
        for (int second = 1; second <= 12; second++) {
            write(100);
            commit(80L * second);
            pass(Duration.ofSeconds(1));
            outside.sample();
        }
        LagSummary summary = fromOutside();
        assertThat(summary.status()).isEqualTo(LagStatus.FALLING_BEHIND);
        assertThat(summary.figures())
                .containsEntry(PRODUCTION_RATE, FigureValue.exact(100))
                .containsEntry(LagFigure.CONSUMPTION_RATE, FigureValue.exact(80))
                .doesNotContainKey(LagFigure.CATCH_UP_SECONDS);
    }

    @Test
    void aBacklogTooLongToReadIsMarkedAsAnEstimate() throws Exception {
        create(1, Map.of());
        write(LongStream.range(0, 200_000).map(i -> now - 200_000 + i));
        commit(1000);
        assertThat(fromOutside().figures())
                .containsEntry(LAG, FigureValue.estimate(199_000))
                .containsEntry(TIME_LAG_SECONDS, FigureValue.exact(198.999));
    }

    @Test
    void lookingJoinsNoGroupCommitsNothingAndCreatesNoTopic() throws Exception {
        create(1, Map.of());
        write(5);
        commit(2);
        Set<String> topics = admin.listTopics().names().get();
        String groups = cli.out("group list");
        assertExactly(Map.of(LAG, 3));
        assertThat(cli.failure("lag --topic no-such")).contains("'no-such'", "does not exist");
        assertThat(cli.failure("lag --group no-such")).contains("Group 'no-such' has no commits");
        assertThat(admin.listTopics().names().get()).isEqualTo(topics);
        assertThat(cli.out("group list")).isEqualTo(groups);
        assertThat(fromTheCommand().get(0).committedOffset()).isEqualTo(2);
    }

    @Test
    void aMemberThatHasNotCommittedShowsAndItsNameStaysText() throws Exception {
        create(1, Map.of());
        write(1);
        try (var member = broker.clients().consumer(Map.of("group.id", "g\033[2J\n" + name))) {
            member.subscribe(List.of(name));
            Topics.take(member, 1);
            assertThat(cli.out("lag --topic %s --sample 0", name).lines().skip(1))
                    .singleElement()
                    .asString()
                    .startsWith("g\\u001b[2J\\u000a" + name)
                    .containsPattern("no_commit +~1 ");
            assertThat(cli.run("lag --topic %s --sample 0 --max-wait 1ms", name).exitCode())
                    .isZero();
        }
    }

    @Test
    void theExporterServesLagAndATopicThatNobodyReads() throws Exception {
        create(1, Map.of());
        write(7);
        try (var exporter = cli.start("lag --http 127.0.0.1:0")) {
            String url = exporter.awaitErr("http://\\S+");
            assertThat(HttpCalls.get(url + "/metrics").body())
                    .contains(
                            "weir_partition_produced_records_total{partition=\"0\",topic=\"%s\"} 7.0".formatted(name));
            commit(3);
            assertThat(HttpCalls.get(url + "/metrics").body())
                    .contains("weir_group_lag{group=\"%1$s\",partition=\"0\",topic=\"%1$s\"} 4.0".formatted(name));
            assertThat(HttpCalls.get(url + "/ready").statusCode()).isEqualTo(200);
        }
    }

    @Test
    void anOutageReplacesTheFiguresUntilItEnds() throws Exception {
        create(1, Map.of());
        write(7);
        commit(3);
        try (var watch = cli.start("lag --watch --interval 100ms --timeout 2 -g %s", name);
                var exporter = cli.start("lag --http 127.0.0.1:0 --timeout 2 -g %s", name)) {
            String url = exporter.awaitErr("http://\\S+");
            watch.awaitOut("(?s)TREND.* 4 .*██ →");
            broker.kill();
            try {
                assertThat(HttpCalls.get(url + "/metrics").body())
                        .contains("weir_lag_up 0.0")
                        .doesNotContain("weir_group");
                assertThat(HttpCalls.get(url + "/ready").body())
                        .contains("No answer from " + broker.bootstrapServers());
                watch.awaitOut("Lag at \\S+\nNo answer from \\S+ within 2 s.*\n\n$");
                assertThat(cli.failure("lag --timeout 1"))
                        .contains("No answer from " + broker.bootstrapServers() + " within 1 s");
            } finally {
                broker.start();
            }
            watch.awaitOut("(?s)No answer.* 4 .*█ →");
            await().atMost(Topics.PATIENCE)
                    .until(() -> HttpCalls.get(url + "/ready").statusCode() == 200);
        }
    }
}
