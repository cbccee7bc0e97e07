package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.pipeline.Pipeline;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What pipelines promise, against a real broker. */
abstract class KafkaPipelineContract extends EngineContract {
    @Override
    Feed feed() {
        return new KafkaFeed(broker.clients());
    }

    @ParameterizedTest
    @CsvSource({"redpanda, 1", "kafka, 12"})
    void eachSpellingHasItsOwnDefaultOrder(String name, int lanes) throws Exception {
        assertOrderHolds("%s: {topics: [%s], consumer_group: %2$s}".formatted(name, topic), "", lanes);
    }

    @Test
    void aBrokerThatStallsDoesNotMakeTheConsumerEvictItself() throws Exception {
        int many = feed().many();
        fill(2, many);
        sink.refuses = message -> ProbeSink.numberIn(message) % 2 == 0;
        Pipeline pipeline = start(
                feed().input(topic, feed().impatientMembership()),
                "pipeline: {ordering: partition}\noutput: {probe: {batching: {count: 100, period: 10ms}}}");
        sink.awaitCount(many / 2);

        broker.pause();
        try {
            await().during(Duration.ofMillis(500)).until(() -> !pipeline.isReady());
        } finally {
            broker.resume();
        }
        await().until(pipeline::isReady);
        sink.refuses = message -> false;

        sink.awaitCount(many);
        assertThat(pipeline.count("input_received"))
                .as("nothing was read twice")
                .isEqualTo(many);
    }

    @Test
    void theLagOfAPausedPartitionGoesOnGrowing() throws Exception {
        fill(1, 10_000);
        sink.refuses = message -> true;
        Pipeline pipeline = start(feed().input(topic, ""), "output: {probe: {}}\nshutdown_timeout: 100ms");
        // The window and the read-ahead are full.
        await().atMost(Topics.PATIENCE)
                .until(() -> pipeline.count("input_received") > 5120 && gauge(pipeline, "kafka_lag") == 10_000);
        long received = pipeline.count("input_received");

        Topics.writeNumbered(broker.clients(), topic, 1, KEYS, 500);

        await().atMost(Topics.PATIENCE).until(() -> gauge(pipeline, "kafka_lag") == 10_500);
        assertThat(pipeline.count("input_received")).isEqualTo(received).isLessThan(10_000);
    }
}
