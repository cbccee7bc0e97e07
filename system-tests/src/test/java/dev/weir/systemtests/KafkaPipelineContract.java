package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What pipelines promise, against a real broker. Record n has the value n and the key n % 12. */
abstract class KafkaPipelineContract extends SharedBroker {
    private static final int KEYS = 12;
    private static final String QUICK_GROUP = ", heartbeat_interval: 100ms, commit_period: 100ms";

    private final List<Pipeline> pipelines = new ArrayList<>();
    private final Random random = new Random(1);
    private ProbeSink sink;
    private String topic;

    @BeforeEach
    void startAfresh() {
        sink = new ProbeSink();
        topic = uniqueName();
    }

    @AfterEach
    void stopPipelines() {
        sink.refuses = message -> false;
        pipelines.forEach(Pipeline::close);
        pipelines.clear();
    }

    private void fill(int partitions, int count) throws Exception {
        broker.clients().createTopic(topic, partitions, Map.of());
        Topics.writeNumbered(broker.clients(), topic, partitions, KEYS, count);
    }

    private Pipeline start(String input, String settings, String rest) {
        Processor dawdle = Processor.forEach(message -> {
            LockSupport.parkNanos(random.nextInt(2_000_000));
            return ProbeSink.numberIn(message) % 10 == 3 ? message.withError("bad") : message;
        });
        Pipeline pipeline = PipelineConfig.fromText("input: {%s: {topics: [%s], consumer_group: %2$s%s}}\n%s"
                        .formatted(input, topic, settings, rest))
                .component(sink.component())
                .component(Component.processor("dawdle", "", Type.block(), (config, context) -> dawdle))
                .defaultBrokers(broker.bootstrapServers())
                .load()
                .start();
        pipelines.add(pipeline);
        return pipeline;
    }

    private long committed() throws Exception {
        return Topics.committed(broker.clients(), topic);
    }

    @ParameterizedTest
    @CsvSource({"redpanda, 1", "kafka_franz, 12", "kafka, 12"})
    void orderHoldsWithEightThreadsAndASinkThatRefuses(String input, int lanes) throws Exception {
        fill(1, 150);
        sink.refuses = message -> random.nextInt(100) < 15;

        Pipeline pipeline = start(input, "", """
                pipeline: {threads: 8, processors: [dawdle: {}]}
                output: {probe: {batching: {count: 10, period: 10ms}}}""");
        sink.awaitCount(150);
        assertThat(pipeline.isReady()).isTrue();
        pipeline.close();

        sink.assertEachOnceInOrderOf(150, n -> n % lanes);
        assertThat(committed()).isEqualTo(150);
    }

    @Test
    void aCheckpointLimitOfOneFillsBatchesAndAStopFlushesTheRest() throws Exception {
        fill(1, 1250);
        Pipeline pipeline = start("kafka", ", checkpoint_limit: 1", "output: {probe: {batching: {count: 500}}}");
        await().until(() -> pipeline.waitingFor().toString().contains("it has 250"));

        pipeline.close();

        assertThat(pipeline.awaitEnd()).isEmpty();
        assertThat(sink.batchSizes).containsExactly(500, 500, 250);
        sink.assertEachOnceInOrderOf(1250, n -> 0);
        assertThat(committed()).isEqualTo(1250);
    }

    @Test
    void aRestartSkipsWhatWasAcknowledgedAboveAStuckKey() throws Exception {
        fill(1, 120);
        sink.refuses = message -> ProbeSink.numberIn(message) == 5;
        String rest = "output: {probe: {}}\nshutdown_timeout: 400ms";
        Pipeline first = start("kafka_franz", "", rest);
        sink.awaitCount(110);
        first.close();
        assertThat(committed()).isEqualTo(5);

        sink.refuses = message -> false;
        start("kafka_franz", QUICK_GROUP, rest);

        await().until(() -> committed() == 120);
        sink.assertEachOnceInOrderOf(120, n -> n % KEYS);
    }

    @Test
    void membersJoinAndLeaveUnderASlowSinkWithoutLossRepeatOrReordering() throws Exception {
        fill(4, 24_000);
        sink.writeMillis = 20;
        String settings = QUICK_GROUP + ", checkpoint_limit: 20";
        String output = "output: {probe: {batching: {count: 40, period: 10ms}}}";
        Pipeline first = start("kafka_franz", settings, output);
        sink.awaitCount(100);
        Pipeline second = start("kafka_franz", settings, output);
        await().until(() -> second.count("output_sent") > 0);

        first.close();
        sink.writeMillis = 0;

        await().atMost(Topics.PATIENCE).until(() -> committed() == 24_000);
        sink.assertEachOnceInOrderOf(24_000, n -> n % KEYS);
    }

    @Test
    void aStuckPartitionHoldsUpNoOtherAndDoesNotEvictTheConsumer() throws Exception {
        fill(2, 20_000);
        sink.refuses = message -> ProbeSink.numberIn(message) % 2 == 0;
        Pipeline pipeline = start(
                "redpanda",
                QUICK_GROUP + ", rebalance_timeout: 2s",
                "output: {probe: {batching: {count: 100, period: 10ms}}}");
        sink.awaitCount(10_000);
        await().during(Duration.ofSeconds(3)).until(() -> sink.written.size() == 10_000);

        sink.refuses = message -> false;

        sink.awaitCount(20_000);
        sink.assertEachOnceInOrderOf(20_000, n -> n % 2);
        assertThat(pipeline.count("input_received"))
                .as("nothing was read twice")
                .isEqualTo(20_000);
    }

    @Test
    void theLagOfAPausedPartitionGoesOnGrowing() throws Exception {
        fill(1, 10_000);
        sink.refuses = message -> true;
        Pipeline pipeline = start("kafka_franz", QUICK_GROUP, "output: {probe: {}}\nshutdown_timeout: 100ms");
        // The window and the read-ahead are full.
        await().until(() -> pipeline.count("input_received") > 5120 && lagOf(pipeline) == 10_000);
        long received = pipeline.count("input_received");

        Topics.writeNumbered(broker.clients(), topic, 1, KEYS, 500);

        await().atMost(Topics.PATIENCE).until(() -> lagOf(pipeline) == 10_500);
        assertThat(pipeline.count("input_received")).isEqualTo(received).isLessThan(10_000);
    }

    private static double lagOf(Pipeline pipeline) {
        return Pipeline.metricsOf(() -> List.of(pipeline)).collect().stream()
                .filter(metric -> metric.getMetadata().getName().equals("kafka_lag"))
                .flatMap(metric -> ((GaugeSnapshot) metric).getDataPoints().stream())
                .mapToDouble(point -> point.getValue())
                .sum();
    }

    @Test
    void oneBadMessageInTenIsDeadLetteredAndTheRestAreCopied() throws Exception {
        fill(1, 10);
        TopicPartition copy =
                broker.clients().createTopic(uniqueName(), 1, Map.of()).get(0);

        start("kafka_franz", QUICK_GROUP, """
                pipeline: {ordering: partition, processors: [dawdle: {}]}
                output:
                  fallback:
                    - reject_errored: {kafka: {topic: %s, key: '${! @kafka_key }'}}
                    - probe: {}""".formatted(copy.topic()));

        await().atMost(Topics.PATIENCE).until(() -> committed() == 10);
        assertThat(Topics.read(broker.clients(), copy)).containsExactly("0", "1", "2", "4", "5", "6", "7", "8", "9");
        assertThat(sink.written)
                .singleElement()
                .satisfies(message -> assertThat(message.metadata())
                        .containsEntry("kafka_key", "3")
                        .containsEntry("kafka_offset", 3L)
                        .containsEntry("kafka_lag", 6L)
                        .containsKey("fallback_error"));
    }
}
