package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Program;
import dev.weir.harness.RunningProgram;
import dev.weir.harness.WeirProcess;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.api.Message;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.kinesis.model.Shard;

/** The engine's promises behind Kinesis, and what is peculiar to it. */
class KinesisInterop extends EngineContract {
    private static final String PROBE = "output: {probe: {}}";
    private static final String NO_REBALANCE = ", rebalance_period: 1h";

    private KinesisFeed feed;

    @Override
    BrokerProcess prepare(Path directory) throws Exception {
        feed = new KinesisFeed(directory);
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory);
    }

    @AfterAll
    void stopServers() {
        feed.close();
    }

    @Override
    Feed feed() {
        return feed;
    }

    private void split() {
        Shard parent = feed.openShards(topic).get(0);
        feed.kinesis.splitShard(request -> request.streamName(topic)
                .shardToSplit(parent.shardId())
                .newStartingHashKey(BigInteger.TWO.pow(127).toString()));
        feed.awaitActive(topic);
    }

    private void merge() {
        List<Shard> parents = feed.openShards(topic);
        feed.kinesis.mergeShards(request -> request.streamName(topic)
                .shardToMerge(parents.get(0).shardId())
                .adjacentShardToMerge(parents.get(1).shardId()));
        feed.awaitActive(topic);
    }

    private void putRow(Map<String, String> attributes) {
        Map<String, AttributeValue> row = new HashMap<>(Map.of(
                "StreamID", AttributeValue.fromS(topic), "ShardID", AttributeValue.fromS("shardId-000000000000")));
        attributes.forEach((name, value) -> row.put(name, AttributeValue.fromS(value)));
        feed.dynamo.putItem(request -> request.tableName(topic).item(row));
    }

    private void createTable() {
        try (Pipeline creator = start(feed.input(topic, ""), PROBE)) {
            await().until(creator::isReady);
        }
        feed.rows(topic)
                .forEach(row -> feed.dynamo.deleteItem(request -> request.tableName(topic)
                        .key(Map.of("StreamID", row.get("StreamID"), "ShardID", row.get("ShardID")))));
    }

    private String pinned(String shard) {
        return feed.input(topic, "").replace("streams: [" + topic + "]", "streams: ['" + topic + ":" + shard + "']");
    }

    private String sequenceOf(int record) {
        return feed.written.get(topic).get(record).sequenceNumber();
    }

    private void makeStreamAgain() {
        long madeSeconds = feed.kinesis
                .describeStreamSummary(request -> request.streamName(topic))
                .streamDescriptionSummary()
                .streamCreationTimestamp()
                .getEpochSecond();
        feed.kinesis.deleteStream(request -> request.streamName(topic));
        // The sequence numbers of kinesis-local start with the second in which the shard was made.
        await().until(() -> Instant.now().getEpochSecond() > madeSeconds + 3);
        feed.create(topic, 1);
    }

    /** Takes the protobuf message in hexadecimal. */
    private void putAggregate(String outerKey, String hashKey, String... hexParts) throws Exception {
        byte[] body = HexFormat.of().parseHex(String.join("", hexParts));
        byte[] record = ByteBuffer.allocate(body.length + 20)
                .putInt(0xf3899ac2)
                .put(body)
                .put(MessageDigest.getInstance("MD5").digest(body))
                .array();
        feed.kinesis.putRecord(request -> request.streamName(topic)
                .partitionKey(outerKey)
                .explicitHashKey(hashKey)
                .data(SdkBytes.fromByteArray(record)));
    }

    private static boolean readsNoShard(Pipeline pipeline) {
        return Pipeline.metricsOf(() -> List.of(pipeline)).collect().stream()
                .noneMatch(metric -> metric.getMetadata().getName().equals("kinesis_time_lag_seconds"));
    }

    private List<String> owners() {
        return feed.rows(topic).stream()
                .filter(row -> row.containsKey("ClientID"))
                .map(row -> row.get("ClientID").s())
                .distinct()
                .toList();
    }

    @Test
    void childrenMadeWhileNothingRanStartAtTheirBeginningOnceTheirParentsAreAcknowledged() throws Exception {
        fill(1, 0);
        String input = feed.input(topic, NO_REBALANCE + ", start_from_oldest: false");
        feed.write(topic, KEYS, 1000, 1010);
        Pipeline first = start(input, PROBE);
        await().until(first::isReady);
        first.close();
        feed.write(topic, KEYS, 0, 60);
        split();
        feed.write(topic, KEYS, 60, 120);
        merge();
        feed.write(topic, KEYS, 120, 180);

        sink.refuses = message -> ProbeSink.numberIn(message) == 59;
        start(input, "output: {probe: {batching: {count: 7, period: 50ms}}}");
        sink.awaitCount(59);
        await().during(Duration.ofSeconds(1)).until(() -> sink.written.size() == 59);
        sink.refuses = message -> false;

        sink.awaitCount(180);
        sink.assertEachOnceInOrderOf(180, n -> n % KEYS);
    }

    @Test
    void aMergedShardWaitsForTheParentOfAnotherInstance() throws Exception {
        fill(2, 0);
        Pipeline first = start(feed.input(topic, NO_REBALANCE), PROBE);
        await().until(first::isReady);
        start(feed.input(topic, NO_REBALANCE), PROBE);
        await().until(() -> owners().size() == 2);
        sink.refuses = message -> ProbeSink.numberIn(message) == 59;
        feed.write(topic, KEYS, 0, 60);
        merge();
        feed.write(topic, KEYS, 60, 120);

        await().until(() -> owners().size() == 1 && sink.written.size() >= 59);
        await().during(Duration.ofSeconds(1)).until(() -> sink.written.size() == 59);
        sink.refuses = message -> false;

        sink.awaitCount(120);
        sink.assertEachOnceInOrderOf(120, n -> n % KEYS);
    }

    @Test
    void itResumesFromABenthosCheckpointAndStopsWhenItsLeaseIsTaken() throws Exception {
        fill(1, 0);
        createTable();
        feed.write(topic, KEYS, 0, 30);
        String tenth = feed.written.get(topic).get(9).sequenceNumber();
        putRow(Map.of(
                "SequenceNumber", tenth, "ClientID", "benthos", "LeaseTimeout", "2020-01-01T00:00:00.123456789+02:00"));

        Pipeline pipeline = start(feed.input(topic, ""), PROBE);
        await().until(() -> committed() == 30 && pipeline.count("kinesis_records_read") == 20);
        assertThat(sink.written).extracting(Message::text).containsExactlyInAnyOrderElementsOf(Topics.numbers(10, 30));
        assertThat(tenth).hasSize(56);

        putRow(Map.of("SequenceNumber", tenth, "ClientID", "benthos", "LeaseTimeout", "2999-01-01T00:00:00Z"));
        await().until(() -> readsNoShard(pipeline));
        feed.write(topic, KEYS, 30, 40);
        await().during(Duration.ofMillis(1500)).until(() -> sink.written.size() == 20);
        pipeline.close();
        assertThat(committed()).isEqualTo(10);
        assertThat(owners()).containsExactly("benthos");
    }

    @Test
    void benthossCheckpointOfAPinnedShardCarriesOverAndStaysItsRow() throws Exception {
        fill(1, 0);
        createTable();
        feed.write(topic, KEYS, 0, 30);
        putRow(Map.of("ShardID", "0", "SequenceNumber", sequenceOf(9)));

        try (Pipeline pipeline = start(pinned("0"), PROBE)) {
            await().until(() -> pipeline.count("output_sent") >= 20);
        }

        assertThat(sink.written).extracting(Message::text).containsExactlyInAnyOrderElementsOf(Topics.numbers(10, 30));
        assertThat(feed.rows(topic))
                .extracting(row ->
                        row.get("ShardID").s() + " " + row.get("SequenceNumber").s())
                .containsExactly("0 " + sequenceOf(29));
    }

    @Test
    void rowsOfTheEarlierReleaseAreReadAsItMeantThem() throws Exception {
        fill(1, 0);
        createTable();
        feed.write(topic, KEYS, 0, 30);
        split();
        feed.write(topic, KEYS, 30, 60);
        // That release passed over Benthos's row, and wrote its own beside it.
        putRow(Map.of("ShardID", "0", "SequenceNumber", sequenceOf(9)));
        putRow(Map.of("SequenceNumber", sequenceOf(29), "WeirStart", "0", "WeirFinished", "true"));
        putRow(Map.of(
                "ShardID",
                feed.written.get(topic).get(32).shardId(),
                "SequenceNumber",
                sequenceOf(32),
                "WeirStart",
                "0"));

        try (Pipeline pipeline = start(feed.input(topic, ""), PROBE)) {
            await().until(() -> committed() == 60 && pipeline.count("output_sent") >= 28);
        }

        assertThat(sink.written)
                .extracting(Message::text)
                .containsExactlyInAnyOrderElementsOf(Topics.numbers(30, 60).stream()
                        .filter(n -> !List.of("30", "32").contains(n))
                        .toList());
    }

    @Test
    void aPinnedClosedParentIsReadAlthoughItsChildHasARow() throws Exception {
        fill(1, 0);
        createTable();
        feed.write(topic, KEYS, 0, 30);
        split();
        feed.write(topic, KEYS, 30, 32);
        putRow(Map.of("ShardID", feed.written.get(topic).get(30).shardId(), "SequenceNumber", sequenceOf(30)));

        start(pinned("0"), PROBE);

        sink.awaitCount(30);
        sink.assertEachOnceInOrderOf(30, n -> n % KEYS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStreamThatIsMadeAgainIsReadFromItsStart(boolean whileRunning) throws Exception {
        fill(1, 30);
        split();
        feed.write(topic, KEYS, 30, 60);
        String input = feed.input(topic, "");
        Pipeline first = start(input, PROBE);
        await().until(() -> committed() == 60);
        if (!whileRunning) {
            first.close();
        }

        makeStreamAgain();
        feed.write(topic, KEYS, 60, 90);
        split();
        feed.write(topic, KEYS, 90, 120);
        if (!whileRunning) {
            start(feed.input(topic, ", start_from_oldest: false"), PROBE);
        }

        sink.awaitCount(120);
        sink.assertEachOnceInOrderOf(120, n -> n % KEYS);
    }

    @Test
    void aShardEndsOnlyWhenItNamesItsChildren() throws Exception {
        fill(1, 240);
        split();
        feed.write(topic, KEYS, 240, 270);
        try (FaultyKinesis faulty = new FaultyKinesis(feed.servers.kinesisEndpoint())) {
            faulty.omitsAnIterator = true;
            try (Pipeline reader = start(feed.input(topic, faulty.endpoint(), ""), PROBE)) {
                await().until(() -> reader.count("output_sent") == 270);
            }
            assertThat(faulty.omitsAnIterator).as("the fault was injected").isFalse();
        }
        sink.assertEachOnceInOrderOf(270, n -> n % KEYS);
    }

    @Test
    void aPartThatTheLibrarySentToTheWrongShardAndThenAgainIsDeliveredOnce() throws Exception {
        fill(2, 0);
        String upperShard = BigInteger.TWO.pow(127).toString();
        // The MD5 of "a" is in the lower half of the range, and that of "b" in the upper. The one explicit hash key is
        // 7.
        String tables = "0a01610a0162" + "120137";
        putAggregate("a", "0", tables, "1a0508001a0130", "1a0508011a0131", "1a07080110001a0132");
        putAggregate("a", upperShard, tables, "1a0508011a0131");
        // Another writer of the format, which sends nothing again.
        putAggregate("b", upperShard, tables, "1a0508001a0133");

        try (Pipeline pipeline = start(feed.input(topic, ", deaggregate: true"), PROBE)) {
            await().until(() -> pipeline.count("kinesis_records_read") == 3 && pipeline.count("output_sent") >= 4);
            assertThat(pipeline.count("kinesis_records_out_of_range")).isOne();
        }

        assertThat(sink.written).extracting(Message::text).containsExactlyInAnyOrder("0", "1", "2", "3");
    }

    @Test
    void faultsInWritingAndReadingLoseAndReorderNothing() throws Exception {
        feed.create(topic, 3);
        try (FaultyKinesis faulty = new FaultyKinesis(feed.servers.kinesisEndpoint())) {
            Pipeline writer = start(
                    "generate: {count: 360, interval: 0s, mapping: root = counter() - 1}",
                    "pipeline: {ordering: partition}\noutput: {" + feed.output(topic, faulty.endpoint()) + "}");
            assertThat(writer.awaitEnd()).isEmpty();
            try (Pipeline reader = start(feed.input(topic, faulty.endpoint(), ""), PROBE)) {
                sink.awaitCount(360);
                assertThat(reader.count("kinesis_records_read")).isEqualTo(360);
            }

            sink.assertEachOnceInOrderOf(360, n -> n % KEYS);
            assertThat(faulty.faults).hasSize(5);
        }
    }

    @Test
    void recordsWithoutAPartitionKeyAreRead() throws Exception {
        fill(1, 30);
        try (FaultyKinesis faulty = new FaultyKinesis(feed.servers.kinesisEndpoint())) {
            faulty.omitsKeys = true;
            try (Pipeline reader = start(feed.input(topic, faulty.endpoint(), ""), PROBE)) {
                await().until(() -> reader.count("output_sent") == 30);
            }
        }

        assertThat(sink.written).extracting(Message::text).containsExactlyInAnyOrderElementsOf(Topics.numbers(0, 30));
        assertThat(sink.written).noneMatch(message -> message.metadata().containsKey("kinesis_partition_key"));
    }

    @Test
    void childrenWaitForWhatWasReadOfAParentThatHasExpired() throws Exception {
        fill(1, 30);
        sink.refuses = message -> ProbeSink.numberIn(message) == 29;
        try (FaultyKinesis faulty = new FaultyKinesis(feed.servers.kinesisEndpoint());
                Pipeline reader = start(feed.input(topic, faulty.endpoint(), ", rebalance_period: 500ms"), PROBE)) {
            sink.awaitCount(29);
            faulty.firstShardHasExpired = true;
            await().until(() -> readsNoShard(reader));
            split();
            feed.write(topic, KEYS, 30, 60);

            await().during(Duration.ofMillis(1500)).until(() -> readsNoShard(reader));
            sink.refuses = message -> false;
            sink.awaitCount(60);
        }

        sink.assertEachOnceInOrderOf(60, n -> n % KEYS);
    }

    @Test
    void aPausedShardHasItsReadRateAndALagThatGoesOnGrowing() throws Exception {
        fill(1, 1500);
        sink.refuses = message -> true;

        Pipeline pipeline =
                start(feed.input(topic, ""), PROBE + "\npipeline: {max_bytes: 128KiB}\nshutdown_timeout: 100ms");

        await().atMost(Topics.PATIENCE).until(() -> gauge(pipeline, "kinesis_read_rate") > 0);
        assertThat(gauge(pipeline, "kinesis_read_rate")).isLessThanOrEqualTo(1500 / 5.0);
        double lag = gauge(pipeline, "kinesis_time_lag_seconds");
        await().until(() -> gauge(pipeline, "kinesis_time_lag_seconds") > lag + 0.5);
    }

    @Test
    void aBatchOfMoreThanOneRequestArrivesWhole() throws Exception {
        feed.create(topic, 2);
        List<Message> batch = Topics.numbers(0, 520).stream().map(Message::of).toList();
        try (ComponentTester tester = new ComponentTester()) {
            tester.output(feed.output(topic, feed.servers.kinesisEndpoint()).replace(" % 12", ""))
                    .write(batch);
        }

        start(feed.input(topic, ""), PROBE);
        sink.awaitCount(520);
        sink.assertEachOnceInOrderOf(520, n -> n);
    }

    @Test
    void pagesTooLargeToArriveAreAskedForInSmallerOnes() throws Exception {
        fill(1, 6);
        try (FaultyKinesis faulty = new FaultyKinesis(feed.servers.kinesisEndpoint())) {
            faulty.largestPageThatArrives = 50;
            try (Pipeline reader = start(feed.input(topic, faulty.endpoint(), ""), PROBE)) {
                await().atMost(Topics.PATIENCE).until(() -> reader.count("output_sent") == 6);
            }
            assertThat(faulty.faults).contains("lost page");
        }

        sink.assertEachOnceInOrderOf(6, n -> n % KEYS);
    }

    @Test
    void aggregatedRecordsAreOpenedOnRequestAndResumedInTheMiddle() throws Exception {
        fill(1, 0);
        // The key table "a", "b", and then the records 0, 1 and 2 with the keys a, b and a.
        putAggregate("a", "0", "0a01610a0162", "1a0508001a0130", "1a0508011a0131", "1a0508001a0132");
        String input = feed.input(topic, ", deaggregate: true");
        sink.refuses = message -> message.text().equals("1");
        Pipeline first = start(input, PROBE + "\nshutdown_timeout: 400ms");
        sink.awaitCount(2);
        first.close();
        sink.refuses = message -> false;

        try (Pipeline second = start(input, PROBE)) {
            await().until(() -> second.count("output_sent") > 0);
        }
        assertThat(sink.written)
                .extracting(message -> message.metadata().get("kinesis_partition_key") + message.text())
                .containsExactly("a0", "a2", "b1");
    }

    @Test
    void wrongCredentialsAreNamedAndNothingIsAcknowledged() throws Exception {
        feed.create(topic, 1);
        try (FaultyKinesis faulty = new FaultyKinesis(feed.servers.kinesisEndpoint());
                ComponentTester tester = new ComponentTester()) {
            String output = feed.output(topic, faulty.endpoint()).replace("id: weir", "id: nobody");

            assertThatThrownBy(() -> tester.output(output).write(List.of(Message.of("1"))))
                    .hasStackTraceContaining("stream '" + topic + "' (UnrecognizedClientException)");
        }
    }

    @Test
    void aMissingStreamOrTableIsNamed(@TempDir Path directory) throws Exception {
        fill(1, 1);
        String config = "input: {broker: {inputs: [%s, %s]}}\noutput: {%s}\nhttp: {enabled: false}"
                .formatted(
                        feed.input("absent", ""),
                        feed.input(topic, "").replace("create: true", "create: false"),
                        feed.output("nowhere", feed.servers.kinesisEndpoint()));
        Program run = WeirProcess.fromClassPath()
                .with(
                        "run",
                        Files.writeString(directory.resolve("a.yaml"), config).toString());

        try (RunningProgram weir =
                run.withVariable("AWS_EC2_METADATA_DISABLED", "true").start(directory.resolve("log"))) {
            await().atMost(Topics.PATIENCE)
                    .untilAsserted(() -> assertThat(weir.log())
                            .contains(
                                    "stream 'absent' (ResourceNotFound",
                                    "table '" + topic + "' (ResourceNotFound",
                                    "stream 'nowhere' (ResourceNotFound"));
        }
    }
}
