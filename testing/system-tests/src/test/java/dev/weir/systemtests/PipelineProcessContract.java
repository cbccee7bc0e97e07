package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.RunningProgram;
import dev.weir.harness.WeirProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code weir run} promises when it is signalled and killed. Record n has the value n and the key n % 50. */
abstract class PipelineProcessContract extends SharedBroker {
    private static final int KEYS = 50;

    @TempDir
    Path directory;

    private String group;
    private TopicPartition copy;

    Feed feed() {
        return new KafkaFeed(broker.clients());
    }

    private RunningProgram run(int records, String pipeline, String batching) throws Exception {
        group = uniqueName();
        feed().create(group, 2);
        copy = broker.clients().createTopic(uniqueName(), 1, Map.of()).get(0);
        feed().write(group, KEYS, 0, records);
        Path config = Files.writeString(directory.resolve("copy.yaml"), """
                redpanda: {seed_brokers: ['%s']}
                input: {%s}
                pipeline: %s
                output: {kafka_franz: {topic: %s, key: '${! @kafka_key | @kinesis_partition_key }', batching: %s}}
                http: {enabled: false}
                """.formatted(
                        broker.bootstrapServers(),
                        feed().input(group, feed().quickRestart()),
                        pipeline,
                        copy.topic(),
                        batching));
        return WeirProcess.fromClassPath().with("run", config.toString()).start(directory.resolve("run.log"));
    }

    private long committed() throws Exception {
        return feed().committed(group);
    }

    private List<Integer> copied() {
        return Topics.read(broker.clients(), copy).stream()
                .map(Integer::valueOf)
                .toList();
    }

    @Test
    void sigtermFlushesAHalfFullBatchAndTheRestartRepeatsNothing() throws Exception {
        String logEach = "{processors: [log: {message: 'saw ${! content() }.'}]}";
        try (RunningProgram weir = run(250, logEach, "{count: 500, period: 10m}")) {
            await().atMost(Topics.PATIENCE).until(() -> weir.log().split("saw ", -1).length == 251);
            assertThat(copied()).isEmpty();

            long signalledAtNanos = System.nanoTime();
            assertThat(weir.stop()).as(weir.log()).isZero();
            assertThat(Duration.ofNanos(System.nanoTime() - signalledAtNanos)).isLessThan(Duration.ofSeconds(2));
            assertThat(committed()).isEqualTo(250);

            feed().write(group, KEYS, 250, 252);
            weir.start();
            await().atMost(Topics.PATIENCE)
                    .until(() -> weir.log().contains("saw 250.") && weir.log().contains("saw 251."));
            assertThat(weir.stop()).isZero();
            assertThat(copied()).hasSize(252).doesNotHaveDuplicates();
        }
    }

    @Test
    void killingItLosesNothingAndNoRecordArrivesBeforeItsPredecessor() throws Exception {
        String slow = "{threads: 8, processors: [sleep: {duration: '${! random_int(max: 24) }ms'}]}";
        int records = 2400;
        try (RunningProgram weir = run(records, slow, "{count: 100, period: 20ms}")) {
            for (int kill = 0; kill < 2; kill++) {
                long before = committed();
                await().atMost(Topics.PATIENCE).until(() -> committed() > before);
                weir.kill();
                assertThat(committed()).as("killed in mid-stream").isLessThan(records);
                weir.start();
            }
            await().atMost(Topics.PATIENCE).until(() -> committed() == records);
        }
        BitSet seen = new BitSet();
        for (int number : copied()) {
            assertThat(number < KEYS || seen.get(number - KEYS))
                    .as("%d follows its predecessor", number)
                    .isTrue();
            seen.set(number);
        }
        assertThat(seen.cardinality()).isEqualTo(records);
    }
}
