package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.bloblang.Json;
import dev.weir.harness.Checkout;
import dev.weir.harness.Ports;
import dev.weir.harness.WeirProcess;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Message;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The fields of the Kafka inputs and outputs, against a real broker. */
abstract class KafkaComponentsContract extends SharedBroker {
    private final List<Pipeline> pipelines = new ArrayList<>();
    private ProbeSink sink;
    private String topic;

    @BeforeEach
    void startAfresh() {
        sink = new ProbeSink();
        topic = uniqueName();
    }

    @AfterEach
    void stopPipelines() {
        pipelines.forEach(Pipeline::close);
        pipelines.clear();
    }

    /** In the config, TOPIC stands for this test's topic. */
    Pipeline start(String config) {
        Pipeline pipeline = PipelineConfig.fromText(config.replace("TOPIC", topic) + "\nshutdown_timeout: 500ms")
                .component(sink.component())
                .defaultBrokers(broker.bootstrapServers())
                .load()
                .start();
        pipelines.add(pipeline);
        return pipeline;
    }

    List<TopicPartition> create(String suffix, int partitions) throws Exception {
        return broker.clients().createTopic(topic + suffix, partitions, Map.of());
    }

    void write(TopicPartition partition, String... values) throws Exception {
        Topics.write(broker.clients(), partition, "none", List.of(values));
    }

    private List<ConsumerRecord<byte[], byte[]>> take(List<TopicPartition> partitions, int count) {
        try (var consumer = broker.clients().consumer(Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 20))) {
            consumer.assign(partitions);
            return Topics.take(consumer, count);
        }
    }

    void awaitWritten(String... values) {
        sink.awaitCount(values.length);
        assertThat(sink.written).extracting(Message::text).containsExactlyInAnyOrder(values);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", consumer_group: TOPIC, heartbeat_interval: 100ms"})
    void aPatternFindsTopicsThatAppearLater(String group) throws Exception {
        write(create("-a", 1).get(0), "1");
        write(create("-skipped", 1).get(0), "2");
        start("""
                input:
                  redpanda: {regexp_topics_include: ['^TOPIC-'], regexp_topics_exclude: [skip], metadata_max_age: 100ms%s}
                output: {probe: {}}""".formatted(group));
        awaitWritten("1");
        write(create("-b", 2).get(1), "3");
        awaitWritten("1", "3");
    }

    @Test
    void aRequestsCredentialsBecomeNoHeaders() throws Exception {
        List<TopicPartition> partitions = create("", 1);
        String address = Ports.LOOPBACK + ":" + Ports.free();
        Pipeline pipeline = start(
                "input: {http_server: {address: '%s', timeout: 1m}}\noutput: {kafka: {addresses: ['%s'], topic: TOPIC}}"
                        .formatted(address, broker.bootstrapServers()));
        await().until(pipeline::isReady);

        HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create("http://" + address + "/post"))
                                .headers("Authorization", "Bearer a", "Cookie", "session=b", "X-Id", "7")
                                .POST(HttpRequest.BodyPublishers.ofString("1"))
                                .build(),
                        HttpResponse.BodyHandlers.discarding());

        assertThat(take(partitions, 1).get(0).headers())
                .extracting(header -> header.key())
                .contains("X-Id")
                .doesNotContain("Authorization", "Cookie", "session");
    }

    @Test
    void startingAtTheEndHappensOnceAndSkipsNothingAfterwards() throws Exception {
        TopicPartition partition = create("", 1).get(0);
        write(partition, "0", "1");
        String config =
                "input: {kafka_franz: {topics: [TOPIC], consumer_group: TOPIC, start_from_oldest: false}}\noutput: {probe: {}}";
        Pipeline idle = start(config);
        await().atMost(Topics.PATIENCE).until(() -> Topics.committed(broker.clients(), topic) == 2);
        idle.close();

        write(partition, "2", "3", "4");
        try (var admin = broker.clients().admin()) {
            admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(3)))
                    .all()
                    .get();
        }
        start(config);
        awaitWritten("3", "4");
    }

    @Test
    void recordsDeletedAheadOfARunningInputAreCounted() throws Exception {
        TopicPartition partition = create("", 1).get(0);
        for (int from = 0; from < 300; from += 10) {
            Topics.write(broker.clients(), partition, "none", Topics.numbers(from, from + 10));
        }
        sink.refuses = message -> true;
        Pipeline pipeline = start(
                "input: {kafka: {topics: [TOPIC], consumer_group: TOPIC}}\npipeline: {max_bytes: 2KB}\noutput: {probe: {}}");
        await().atMost(Topics.PATIENCE).until(() -> pipeline.count("output_error") > 0);
        try (var admin = broker.clients().admin()) {
            admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(290)))
                    .all()
                    .get();
        }

        sink.refuses = message -> false;

        await().atMost(Topics.PATIENCE).until(() -> Topics.committed(broker.clients(), topic) == 300);
        assertThat(pipeline.count("kafka_deleted_unread")).isPositive().isEqualTo(300 - sink.written.size());
    }

    @Test
    void aQueryMakesTombstones() throws Exception {
        List<TopicPartition> partitions = create("", 1);
        start("""
        input: {generate: {count: 2, interval: '', mapping: root.n = counter()}}
        pipeline: {ordering: partition}
        output: {kafka_franz: {topic: TOPIC, key: k, tombstone: this.n == 2}}""");

        assertThat(take(partitions, 2))
                .extracting(ConsumerRecord::value)
                .containsExactly("{\"n\":1}".getBytes(UTF_8), null);
    }

    @Test
    void theExampleSumsUpEachDayOfACsvFile() throws Exception {
        List<TopicPartition> partitions = create("", 1);
        Pipeline pipeline = PipelineConfig.fromFile(Checkout.root().resolve("examples/earthquakes/daily.yaml"))
                .environment(Map.of("BROKERS", broker.bootstrapServers(), "TOPIC", topic))
                .load()
                .start();

        assertThat(pipeline.awaitEnd()).isEmpty();
        List<Map<?, ?>> days = take(partitions, (int) pipeline.count("output_sent")).stream()
                .<Map<?, ?>>map(record -> (Map<?, ?>) Json.parse(record.value()))
                .toList();
        assertThat(days)
                .<Object>extracting(day -> day.get("day"))
                .doesNotHaveDuplicates()
                .hasSize(7)
                .startsWith("2018-01-31");
        assertThat(days.stream().mapToLong(day -> (Long) day.get("events")).sum())
                .isEqualTo(Earthquakes.lines().stream()
                        .filter(line ->
                                ((Number) Json.get(Json.parse(line.getBytes(UTF_8)), "mag")).doubleValue() >= 4.5)
                        .count());
    }

    @Test
    void aWindowThatWasOpenAtAStopIsWholeAfterTheRestart() throws Exception {
        TopicPartition partition = create("", 1).get(0);
        String config = """
        input: {kafka_franz: {topics: [TOPIC], consumer_group: TOPIC}}
        buffer: {system_window: {size: 1s, timestamp_mapping: root = %s}}
        pipeline: {processors: [archive: {format: json_array}]}
        output: {probe: {}}""";
        write(partition, "1", "2");
        Pipeline first = start(config.formatted("timestamp_unix() + 3600"));
        await().atMost(Topics.PATIENCE)
                .until(() -> first.waitingFor().toString().contains("the window"));
        first.close();
        assertThat(first.awaitEnd()).isEmpty();
        write(partition, "3");

        start(config.formatted("1"));

        awaitWritten("[1,2,3]");
    }

    @Test
    void aSlidingWindowThatWasWrittenBeforeAStopDoesNotComeAgain() throws Exception {
        TopicPartition partition = create("", 1).get(0);
        // The record's first window ended an hour ago, and its second ends in an hour.
        long end = Instant.now().getEpochSecond() - 3600;
        String config = """
        input: {kafka_franz: {topics: [TOPIC], consumer_group: TOPIC}}
        buffer: {system_window: {size: 4h, slide: 2h, offset: %ds, timestamp_mapping: root = %d}}
        output: {probe: {}}""".formatted(end % 7200, end - 1);
        write(partition, "1");
        Pipeline first = start(config);
        awaitWritten("1");
        first.close();
        assertThat(first.awaitEnd()).isEmpty();
        write(partition, "2");

        start(config);

        awaitWritten("1", "2");
    }

    @Test
    void theSharedConnectionCarriesRecordsLogsAndStatus(@TempDir Path directory) throws Exception {
        List<TopicPartition> records = create("", 1);
        List<TopicPartition> logs = create("-logs", 1);
        List<TopicPartition> status = create("-status", 1);
        Path config =
                Files.writeString(directory.resolve("config.yaml"), """
        redpanda: {seed_brokers: ['%s'], client_id: shared, pipeline_id: p1, logs_topic: %2$s-logs, status_topic: %2$s-status, logs_level: warn}
        input: {generate: {count: 1, mapping: root = "a"}}
        pipeline: {processors: [log: {level: INFO, message: quiet}, log: {level: WARN, message: loud}]}
        output: {redpanda: {topic: %2$s}}
        http: {enabled: false}""".formatted(broker.bootstrapServers(), topic));

        WeirProcess.fromClassPath().with("run", config.toString()).run().orThrow();

        assertThat(take(records, 1)).hasSize(1);
        assertThat(take(logs, 1).get(0).value())
                .asString(UTF_8)
                .contains("\"message\":\"loud\"", "\"pipeline_id\":\"p1\"");
        assertThat(take(status, 2))
                .extracting(record -> Json.get(Json.parse(record.value()), "type"))
                .containsExactly("TYPE_INITIALIZING", "TYPE_EXITING");
    }

    @Test
    void whatWasAbortedIsNotRead() throws Exception {
        create("", 1);
        try (var producer = broker.clients().producer(Map.of("transactional.id", topic))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, "aborted".getBytes(UTF_8)))
                    .get();
            producer.abortTransaction();
        }
        write(new TopicPartition(topic, 0), "1");

        start("input: {redpanda: {topics: [TOPIC]}}\noutput: {probe: {}}");

        awaitWritten("1");
    }

    @Test
    void aStopInTheMiddleOfARebalanceStillCommits() throws Exception {
        write(create("", 1).get(0), "1", "2", "3");
        Map<String, Object> member = Map.of(
                "group.id",
                topic,
                "group.protocol",
                "classic",
                "enable.auto.commit",
                false,
                "partition.assignment.strategy",
                CooperativeStickyAssignor.class.getName());
        Pipeline pipeline = PipelineConfig.fromText(
                        "input: {kafka_franz: {topics: [%s], consumer_group: %1$s, commit_period: 1h, heartbeat_interval: 50ms}}\noutput: {probe: {}}"
                                .formatted(topic))
                .component(sink.component())
                .defaultBrokers(broker.bootstrapServers())
                .load()
                .start();
        pipelines.add(pipeline);
        sink.awaitCount(3);
        try (var slow = broker.clients().consumer(member);
                var late = broker.clients().consumer(member);
                var admin = broker.clients().admin()) {
            Callable<ConsumerGroupDescription> group = () ->
                    admin.describeConsumerGroups(List.of(topic)).all().get().get(topic);
            slow.subscribe(List.of(topic));
            await().atMost(Topics.PATIENCE)
                    .pollInSameThread()
                    .until(() -> slow.poll(Duration.ofMillis(50)).isEmpty()
                            && group.call().groupState() == GroupState.STABLE
                            && group.call().members().size() == 2);
            // The rebalance that this member starts cannot end until the slow one polls again.
            late.subscribe(List.of(topic));
            await().atMost(Topics.PATIENCE)
                    .pollInSameThread()
                    .until(() -> late.poll(Duration.ofMillis(50)).isEmpty()
                            && group.call().members().size() == 3);
            await().during(Duration.ofSeconds(1))
                    .until(() -> group.call().groupState() == GroupState.PREPARING_REBALANCE);

            pipeline.requestStop();
            await().during(Duration.ofMillis(500)).until(() -> !pipeline.ended().isDone());
            await().atMost(Topics.PATIENCE).pollInSameThread().until(() -> {
                assertThat(slow.poll(Duration.ofMillis(50)).count()
                                + late.poll(Duration.ofMillis(50)).count())
                        .isZero();
                return pipeline.ended().isDone();
            });
        }

        assertThat(Topics.committed(broker.clients(), topic)).isEqualTo(3);
    }

    @Test
    void binaryKeysStayDistinctThroughStringsAndUniformBytesCanKeepThemTogether() throws Exception {
        create("", 1);
        List<TopicPartition> copy = create("-copy", 8);
        List<String> keys = List.of("000000c8", "000000c9", "000000ca");
        try (var producer = broker.clients().producer(Map.of())) {
            for (int n = 0; n < 30; n++) {
                var unused = producer.send(
                        new ProducerRecord<>(topic, HexFormat.of().parseHex(keys.get(n % 3)), new byte[100_000]));
            }
        }

        start("""
        input: {kafka_franz: {topics: [TOPIC]}}
        output:
          kafka_franz: {topic: TOPIC-copy, key: '${! meta("kafka_key") }', compression: none, partitioner: uniform_bytes, uniform_bytes_options: {keys: true}}""");

        assertThat(take(copy, 30))
                .allSatisfy(record ->
                        assertThat(record.partition()).isEqualTo(Utils.toPositive(Utils.murmur2(record.key())) % 8))
                .extracting(record -> HexFormat.of().formatHex(record.key()))
                .hasSameElementsAs(keys);
    }

    @Test
    void explicitPartitionsStartWhereTheySay() throws Exception {
        for (TopicPartition partition : create("", 4)) {
            write(partition, partition.partition() + "0", partition.partition() + "1");
        }
        start("input: {kafka_franz: {topics: ['TOPIC:0-1,TOPIC:3:1']}}\noutput: {probe: {}}");
        awaitWritten("00", "01", "10", "11", "31");
    }

    @Test
    void aPausedPipelineJoinsItsGroupButReadsOnlyOnceItIsResumed() throws Exception {
        write(create("", 1).get(0), "1", "2");
        Pipeline pipeline = PipelineConfig.fromText(
                        "input: {kafka_franz: {topics: [%s], consumer_group: %1$s}}\noutput: {probe: {}}"
                                .formatted(topic))
                .component(sink.component())
                .defaultBrokers(broker.bootstrapServers())
                .load()
                .startPaused();
        pipelines.add(pipeline);
        try (var admin = broker.clients().admin()) {
            await().atMost(Topics.PATIENCE)
                    .ignoreExceptions()
                    .during(Duration.ofMillis(300))
                    .until(() -> admin.describeConsumerGroups(List.of(topic))
                                    .all()
                                    .get()
                                    .get(topic)
                                    .groupState()
                            == GroupState.STABLE);
        }
        assertThat(pipeline.count("input_received")).isZero();

        pipeline.resume();
        awaitWritten("1", "2");
    }

    @Test
    void minusOneIsTheEndAndMinusTwoTheStart() throws Exception {
        for (TopicPartition partition : create("", 2)) {
            write(partition, partition.partition() + "0", partition.partition() + "1");
        }
        start("input: {kafka_franz: {topics: ['TOPIC:0:-1,TOPIC:1:-2']}}\noutput: {probe: {}}");
        awaitWritten("10", "11");
    }

    @Test
    void aBrokerInputJoinsResourcesAndRunsTheirProcessors() throws Exception {
        write(create("-a", 1).get(0), "1");
        write(create("-b", 1).get(0), "2");
        start("""
                input: {broker: {inputs: [resource: first, kafka: {topics: [TOPIC-b]}]}}
                output: {resource: sink}
                input_resources: [{label: first, kafka: {topics: [TOPIC-a]}, processors: [resource: tenfold]}]
                processor_resources: [{label: tenfold, mapping: 'root = this * 10'}]
                output_resources: [{label: sink, probe: {}}]""");
        awaitWritten("10", "2");
    }

    @Test
    void lockstepSendsNoBatchBeforeTheLastIsAcknowledged() throws Exception {
        write(create("", 1).get(0), Topics.numbers(0, 25).toArray(String[]::new));
        AtomicInteger attempts = new AtomicInteger();
        sink.refuses = message -> ProbeSink.numberIn(message) == 9 && attempts.incrementAndGet() < 4;
        start("""
                input: {redpanda: {topics: [TOPIC], max_batch_count: 10, lockstep: true}}
                pipeline: {ordering: none}
                output: {probe: {}}""");
        sink.awaitCount(25);

        sink.assertEachOnceInOrderOf(25, n -> 0);
        assertThat(sink.batchSizes).containsExactly(10, 1, 1, 1, 10, 5);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "kafka       | , metadata: {exclude_prefixes: [kafka_]}, static_headers: {s: t} | trace=x other=y s=t",
                "kafka_franz | , metadata: {include_patterns: ['^tr']}                          | trace=x",
                "redpanda    | , compression: zstd                                              | ''"
            })
    void aCopyKeepsKeysTimesTombstonesAndTheChosenHeaders(String output, String fields, String headers)
            throws Exception {
        create("", 1);
        List<TopicPartition> copy = create("-copy", 3);
        byte[] binaryKey = {(byte) 0xff, 0, 1};
        long time = System.currentTimeMillis() - 5000;
        List<Header> sent =
                List.of(new RecordHeader("trace", "x".getBytes(UTF_8)), new RecordHeader("other", "y".getBytes(UTF_8)));
        try (var producer = broker.clients().producer(Map.of())) {
            producer.send(new ProducerRecord<>(topic, 0, time, binaryKey, null, sent))
                    .get();
            producer.send(new ProducerRecord<>(topic, 0, time, binaryKey, new byte[0], sent))
                    .get();
        }
        start("""
                input: {%s: {topics: [TOPIC]}}
                output:
                  %1$s: {topic: TOPIC-copy, key: '${! @kafka_key }', timestamp_ms: '${! @kafka_timestamp_ms }',
                    partitioner: manual, partition: '2' %s}""".formatted(output, fields));

        List<ConsumerRecord<byte[], byte[]>> records = take(copy.subList(2, 3), 2);
        assertThat(records).extracting(ConsumerRecord::value).containsExactly(null, new byte[0]);
        assertThat(records).allSatisfy(record -> {
            assertThat(record.key()).isEqualTo(binaryKey);
            assertThat(record.timestamp()).isEqualTo(time);
            assertThat(Stream.of(record.headers().toArray())
                            .map(header -> header.key() + "=" + new String(header.value(), UTF_8))
                            .collect(Collectors.joining(" ")))
                    .isEqualTo(headers);
        });
    }

    @Test
    void noRecordPassesOneThatTheBrokerRefusesAndOtherKeysGoOn() throws Exception {
        TopicPartition from = create("", 1).get(0);
        TopicPartition copy = broker.clients()
                .createTopic(topic + "-copy", 1, Map.of("max.message.bytes", "2000"))
                .get(0);
        // The client splits a refused batch by size, and never parts a tiny record from a huge one.
        String first = "a" + "1".repeat(100);
        write(from, first, "a" + "2".repeat(5000), "a" + "3".repeat(100), "a" + "4".repeat(100));
        Pipeline pipeline = start("""
                input: {kafka: {topics: [TOPIC]}}
                pipeline: {partitioning: '${! content().string().contains("a") }'}
                output: {kafka: {topic: TOPIC-copy, metadata: {exclude_prefixes: [kafka_]}}}""");
        await().atMost(Topics.PATIENCE).until(() -> pipeline.count("output_error") >= 4);
        write(from, "b1");

        await().atMost(Topics.PATIENCE)
                .until(() -> Topics.read(broker.clients(), copy).contains("b1"));
        assertThat(Topics.read(broker.clients(), copy)).containsExactly(first, "b1");
    }

    @Test
    void headersCountAgainstTheByteBudget() throws Exception {
        create("", 1);
        try (var producer = broker.clients().producer(Map.of())) {
            for (int n = 0; n < 100; n++) {
                List<Header> heavy = List.of(new RecordHeader("h", new byte[50_000]));
                var unused = producer.send(new ProducerRecord<>(topic, 0, null, null, "1".getBytes(UTF_8), heavy));
            }
        }
        sink.refuses = message -> true;
        Pipeline pipeline =
                start("input: {kafka: {topics: [TOPIC]}}\npipeline: {max_bytes: 500KB}\noutput: {probe: {}}");
        await().atMost(Topics.PATIENCE).until(() -> sink.batchSizes.size() > 30);

        assertThat(pipeline.count("input_received")).isBetween(1L, 20L);
        sink.refuses = message -> false;
        sink.awaitCount(100);
    }
}
