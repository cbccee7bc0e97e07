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

/** What pipelines promise behind any checkpointed input. Record n has the value n and the key n % 12. */
abstract class EngineContract extends SharedBroker {
    static final int KEYS = 12;

    private final List<Pipeline> pipelines = new ArrayList<>();
    private final Random random = new Random(1);
    ProbeSink sink;
    String topic;

    abstract Feed feed();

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

    void fill(int partitions, int count) throws Exception {
        feed().create(topic, partitions);
        feed().write(topic, KEYS, 0, count);
    }

    Pipeline start(String input, String rest) {
        Processor dawdle = Processor.forEach(message -> {
            LockSupport.parkNanos(random.nextInt(2_000_000));
            return ProbeSink.numberIn(message) % 10 == 3 ? message.withError("bad") : message;
        });
        Pipeline pipeline = PipelineConfig.fromText("input: {%s}\n%s".formatted(input, rest))
                .component(sink.component())
                .component(Component.processor("dawdle", "", Type.block(), (config, context) -> dawdle))
                .defaultBrokers(broker.bootstrapServers())
                .load()
                .start();
        pipelines.add(pipeline);
        return pipeline;
    }

    long committed() throws Exception {
        return feed().committed(topic);
    }

    @ParameterizedTest
    @CsvSource({"key, 12", "partition, 1"})
    void orderHoldsWithEightThreadsAndASinkThatRefuses(String ordering, int lanes) throws Exception {
        assertOrderHolds(feed().input(topic, ""), "ordering: " + ordering + ",", lanes);
    }

    void assertOrderHolds(String input, String ordering, int lanes) throws Exception {
        fill(1, 150);
        sink.refuses = message -> random.nextInt(100) < 15;

        Pipeline pipeline = start(input, """
                pipeline: {%s threads: 8, processors: [dawdle: {}, catch: []]}
                output: {probe: {batching: {count: 10, period: 10ms}}}""".formatted(ordering));
        sink.awaitCount(150);
        assertThat(pipeline.isReady()).isTrue();
        pipeline.close();

        sink.assertEachOnceInOrderOf(150, n -> n % lanes);
        assertThat(committed()).isEqualTo(150);
    }

    @Test
    void aCheckpointLimitOfOneFillsBatchesAndAStopFlushesTheRest() throws Exception {
        fill(1, 1250);
        Pipeline pipeline =
                start(feed().input(topic, ", checkpoint_limit: 1"), "output: {probe: {batching: {count: 500}}}");
        await().atMost(Topics.PATIENCE)
                .until(() -> pipeline.waitingFor().toString().contains("it has 250"));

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
        Pipeline first = start(feed().input(topic, ""), rest);
        sink.awaitCount(110);
        first.close();
        assertThat(committed()).isEqualTo(5);

        sink.refuses = message -> false;
        start(feed().input(topic, ""), rest);

        await().until(() -> committed() == 120);
        sink.assertEachOnceInOrderOf(120, n -> n % KEYS);
    }

    @Test
    void membersJoinAndLeaveUnderASlowSinkWithoutLossRepeatOrReordering() throws Exception {
        int many = feed().many();
        fill(4, many);
        sink.writeMillis = 100;
        String input = feed().input(topic, ", checkpoint_limit: 20");
        String output = "output: {probe: {batching: {count: 40, period: 10ms}}}";
        Pipeline first = start(input, output);
        sink.awaitCount(100);
        Pipeline second = start(input, output);
        await().atMost(Topics.PATIENCE).until(() -> second.count("output_sent") > 0);

        first.close();
        sink.writeMillis = 0;

        await().atMost(Topics.PATIENCE).until(() -> committed() == many);
        sink.assertEachOnceInOrderOf(many, n -> n % KEYS);
    }

    @Test
    void aStuckPartitionHoldsUpNoOtherAndDoesNotEvictTheConsumer() throws Exception {
        int many = feed().many();
        fill(2, many);
        sink.refuses = message -> ProbeSink.numberIn(message) % 2 == 0;
        Pipeline pipeline = start(
                feed().input(topic, feed().impatientMembership()),
                "pipeline: {ordering: partition%s}\noutput: {probe: {batching: {count: 100, period: 10ms}}}"
                        .formatted(feed().budgetThatPauses()));
        sink.awaitCount(many / 2);
        await().during(Duration.ofSeconds(3)).until(() -> sink.written.size() == many / 2);

        sink.refuses = message -> false;

        sink.awaitCount(many);
        sink.assertEachOnceInOrderOf(many, n -> n % 2);
        assertThat(pipeline.count("input_received"))
                .as("nothing was read twice")
                .isEqualTo(many);
    }

    @Test
    void oneBadMessageInTenIsDeadLetteredAndTheRestAreCopied() throws Exception {
        fill(1, 10);
        TopicPartition copy =
                broker.clients().createTopic(uniqueName(), 1, Map.of()).get(0);

        start(feed().input(topic, ""), """
                pipeline: {ordering: partition, processors: [dawdle: {}]}
                output:
                  fallback:
                    - reject_errored: {kafka: {topic: %s}}
                    - probe: {}""".formatted(copy.topic()));

        await().atMost(Topics.PATIENCE).until(() -> committed() == 10);
        assertThat(Topics.read(broker.clients(), copy)).containsExactly("0", "1", "2", "4", "5", "6", "7", "8", "9");
        assertThat(sink.written)
                .singleElement()
                .satisfies(message -> assertThat(message.metadata())
                        .containsAllEntriesOf(feed().metadataOfFourthInTen())
                        .containsKey("fallback_error"));
    }

    static double gauge(Pipeline pipeline, String name) {
        return Pipeline.metricsOf(() -> List.of(pipeline)).collect().stream()
                .filter(metric -> metric.getMetadata().getName().equals(name))
                .flatMap(metric -> ((GaugeSnapshot) metric).getDataPoints().stream())
                .mapToDouble(point -> point.getValue())
                .sum();
    }
}
