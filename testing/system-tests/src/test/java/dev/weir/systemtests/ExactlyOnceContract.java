package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.RunningProgram;
import dev.weir.harness.WeirProcess;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a {@code read_committed} reader sees of a pipeline with {@code exactly_once}, which makes two records of each. */
abstract class ExactlyOnceContract extends SharedBroker {
    private static final int KEYS = 12;
    private static final int RECORDS = 6000;

    @TempDir
    Path directory;

    private String topic;
    private TopicPartition copy;

    private String prepareCopy() throws Exception {
        topic = uniqueName();
        new KafkaFeed(broker.clients()).create(topic, 4);
        new KafkaFeed(broker.clients()).write(topic, KEYS, 0, RECORDS);
        copy = broker.clients().createTopic(uniqueName(), 1, Map.of()).get(0);
        return """
                redpanda: {seed_brokers: ['%s']}
                input: {%s}
                pipeline:
                  threads: 4
                  processors: [sleep: {duration: 2ms}, mapping: 'root = [2 * this, 2 * this + 1]', unarchive: {format: json_array}]
                output: {kafka_franz: {topic: %s, exactly_once: true}}
                http: {enabled: false}
                """.formatted(
                broker.bootstrapServers(),
                new KafkaFeed(broker.clients()).input(topic, ", checkpoint_limit: 30, instance_id: '${MEMBER:}'"),
                copy.topic());
    }

    private long committed() throws Exception {
        return Topics.committed(broker.clients(), topic);
    }

    private void awaitProgress() throws Exception {
        long before = committed();
        await().atMost(Topics.PATIENCE).until(() -> committed() > before);
    }

    private void assertEachOnceInKeyOrder() {
        await().atMost(Topics.PATIENCE).until(() -> committed() == RECORDS);
        List<Integer> numbers = new ArrayList<>();
        try (var consumer = broker.clients().consumer(Map.of("isolation.level", "read_committed"))) {
            consumer.assign(List.of(copy));
            Topics.take(consumer, 2 * RECORDS).forEach(record -> numbers.add(Integer.valueOf(Topics.value(record))));
            assertThat(consumer.poll(Duration.ofMillis(300))).isEmpty();
        }
        assertThat(new TreeSet<>(numbers)).hasSize(2 * RECORDS).hasSameSizeAs(numbers);
        numbers.stream()
                .collect(Collectors.groupingBy(n -> n / 2 % KEYS))
                .values()
                .forEach(lane -> assertThat(lane).isSorted());
    }

    @Test
    void throughKills() throws Exception {
        Path config = Files.writeString(directory.resolve("once.yaml"), prepareCopy());
        try (RunningProgram weir = WeirProcess.fromClassPath()
                .with("run", config.toString())
                .withVariable("MEMBER", "one")
                .start(directory.resolve("log"))) {
            for (int kill = 0; kill < 2; kill++) {
                awaitProgress();
                weir.kill();
                assertThat(committed()).as("killed in mid-stream").isLessThan(RECORDS);
                weir.start();
            }
            assertEachOnceInKeyOrder();
        }
    }

    @Test
    void throughRebalancesAndAnAbort() throws Exception {
        // What the abort takes back must not pass for a duplicate when it is read again.
        String config =
                prepareCopy().replace("processors: [", "processors: [dedupe: {cache: seen, key: '${! content() }'}, ")
                        + "cache_resources: [{label: seen, memory: {}}]";
        try (Pipeline second = PipelineConfig.fromText(
                        config.replace("exactly_once: true", "exactly_once: true, transactional_id: " + topic))
                .load()
                .start()) {
            awaitProgress();
            try (var admin = broker.clients().admin()) {
                admin.fenceProducers(List.of(topic)).all().get();
            }
            await().atMost(Topics.PATIENCE).until(() -> second.count("input_connection_lost") > 0);
            try (Pipeline first = PipelineConfig.fromText(config).load().start()) {
                await().atMost(Topics.PATIENCE).until(() -> first.count("output_sent") > 0);
            }
            assertEachOnceInKeyOrder();
        }
    }

    @Test
    void aRecordThatFailsHoldsBackOnlyItsKey() throws Exception {
        String config = prepareCopy()
                .replace(
                        "sleep: {duration: 2ms}",
                        "mapping: 'root = if this == " + (RECORDS - 10 * KEYS) + " { throw(\"no\") }'")
                .replace("[2 * this, 2 * this + 1]", "[this]");

        try (Pipeline pipeline = PipelineConfig.fromText(config).load().start();
                var consumer = broker.clients().consumer(Map.of("isolation.level", "read_committed"))) {
            consumer.assign(List.of(copy));
            assertThat(Topics.take(consumer, RECORDS - 10))
                    .extracting(Topics::value)
                    .hasSize(RECORDS - 10)
                    .doesNotHaveDuplicates();
            long withheld = pipeline.count("input_withheld");
            await().atMost(Topics.PATIENCE).until(() -> pipeline.count("input_withheld") > withheld + 2);
            assertThat(consumer.poll(Duration.ofMillis(300))).isEmpty();
        }
    }

    @Test
    void aPauseLeavesNoTransactionOpenAndEachRecordIsCountedOnce() throws Exception {
        int records = 100;
        topic = uniqueName();
        new KafkaFeed(broker.clients()).create(topic, 1);
        new KafkaFeed(broker.clients()).write(topic, 1, 0, records);
        copy = broker.clients().createTopic(uniqueName(), 1, Map.of()).get(0);
        String config = """
                input: {kafka_franz: {topics: [%s], consumer_group: %1$s, checkpoint_limit: 2, commit_period: 20ms}}
                pipeline: {processors: [sleep: {duration: 5ms}]}
                output: {kafka_franz: {topic: %s, exactly_once: true, transactional_id: %1$s}}
                """.formatted(topic, copy.topic());
        try (Pipeline pipeline = PipelineConfig.fromText(config)
                        .defaultBrokers(broker.bootstrapServers())
                        .load()
                        .start();
                var admin = broker.clients().admin();
                var consumer = broker.clients().consumer(Map.of("isolation.level", "read_committed"))) {
            await().atMost(Topics.PATIENCE)
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> pipeline.count("output_sent") > 0);
            pipeline.pause();
            await().atMost(Topics.PATIENCE).untilAsserted(() -> {
                assertThat(committed()).isEqualTo(pipeline.status().admitted());
                assertThat(admin.describeTransactions(List.of(topic))
                                .description(topic)
                                .get()
                                .state())
                        .isEqualTo(TransactionState.COMPLETE_COMMIT);
            });

            pipeline.resume();
            consumer.assign(List.of(copy));
            assertThat(Topics.take(consumer, records)).extracting(Topics::value).doesNotHaveDuplicates();
            assertThat(pipeline.status().admitted()).isEqualTo(records);
            assertThat(pipeline.count("input_connection_lost")).isZero();
        }
    }

    @Test
    void anInputWithoutAGroupIsRefused() {
        assertThatThrownBy(() -> PipelineConfig.fromText(
                                "input: {kafka_franz: {topics: [a]}}\noutput: {kafka_franz: {topic: b, exactly_once: true}}")
                        .defaultBrokers(broker.bootstrapServers())
                        .load()
                        .start())
                .hasMessageContaining("as a member of a consumer_group");
    }
}
