package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code kill -9} must not change. */
class CrashTest {
    private BrokerProcess weir;
    private Clients clients;

    @BeforeEach
    void startWeir(@TempDir Path directory) throws Exception {
        // Frequent checkpoints, so that kills also land in and after them.
        weir = WeirProcess.serve(WeirProcess.fromClassPath(), directory, "--set", "journal_checkpoint_bytes=100000");
        clients = weir.clients();
        weir.start();
    }

    @AfterEach
    void killWeir() {
        weir.close();
    }

    private void crash() throws Exception {
        weir.kill();
        weir.start();
    }

    private List<String> readInGroup(String group, int count) {
        try (var consumer = clients.consumer(Map.of(ConsumerConfig.GROUP_ID_CONFIG, group))) {
            consumer.subscribe(List.of("quakes"));
            List<String> values =
                    Topics.take(consumer, count).stream().map(Topics::value).toList();
            consumer.commitSync();
            return values;
        }
    }

    @Test
    void recordsAndCommitsSurvive() throws Exception {
        List<String> events = Earthquakes.lines();
        var autoCreated = new TopicPartition("quakes", 0);
        Topics.write(clients, autoCreated, "none", events);
        assertThat(readInGroup("before", events.size())).hasSize(1707).isEqualTo(events);

        crash();

        assertThat(readInGroup("after", events.size())).isEqualTo(events);
        Topics.write(clients, autoCreated, "none", List.of("aftershock"));
        assertThat(readInGroup("before", 1)).containsExactly("aftershock");
    }

    @Test
    void anIdempotentProducerLosesAndRepeatsNothing() throws Exception {
        List<TopicPartition> partitions = clients.createTopic("load", 4, Map.of());
        var acknowledged = new AtomicInteger();
        var stop = new AtomicBoolean();
        CompletableFuture<Integer> load =
                CompletableFuture.supplyAsync(() -> produceUntil(stop, partitions, acknowledged));
        try {
            for (int crashes = 0; crashes < 3; crashes++) {
                awaitProgress(acknowledged, load);
                crash();
            }
            awaitProgress(acknowledged, load);
        } finally {
            stop.set(true);
        }
        int sentToEach = load.get();

        assertThat(acknowledged).hasValue(sentToEach * partitions.size());
        for (TopicPartition partition : partitions) {
            assertThat(Topics.read(clients, partition)).isEqualTo(Topics.numbers(0, sentToEach));
        }
    }

    private static void awaitProgress(AtomicInteger acknowledged, Future<?> load) {
        int target = acknowledged.get() + 20_000;
        await().atMost(Topics.PATIENCE)
                .pollInterval(Duration.ofMillis(5))
                .until(() -> load.isDone() || acknowledged.get() >= target);
    }

    /** Keeps requests in flight at all times, and returns the records sent to each partition. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback counts successes, and the test wants them all.
    private int produceUntil(AtomicBoolean stop, List<TopicPartition> partitions, AtomicInteger acknowledged) {
        Map<String, Object> config =
                Map.of(ProducerConfig.BATCH_SIZE_CONFIG, 1024, ProducerConfig.BUFFER_MEMORY_CONFIG, 64 << 10);
        try (var producer = clients.producer(config)) {
            int number = 0;
            for (; !stop.get(); number++) {
                byte[] value = Integer.toString(number).getBytes(UTF_8);
                for (TopicPartition partition : partitions) {
                    producer.send(
                            new ProducerRecord<>(partition.topic(), partition.partition(), null, value),
                            (metadata, failure) -> acknowledged.addAndGet(failure == null ? 1 : 0));
                }
            }
            return number;
        }
    }

    @Test
    void deletedRecordsStayDeleted() throws Exception {
        TopicPartition partition = clients.createTopic("trimmed", 1, Map.of()).get(0);
        Topics.write(clients, partition, "zstd", Topics.numbers(0, 40));
        var wire = new Wire(weir.bootstrapServers());

        for (int start : new int[] {38, 40}) {
            Wire.Deletion reply = wire.deleteRecords(partition, start);
            crash();

            assertThat(reply).isEqualTo(new Wire.Deletion(Errors.NONE, start));
            assertThat(Topics.read(clients, partition)).isEqualTo(Topics.numbers(start, 40));
            assertThat(Errors.forCode(wire.fetch(partition, start - 1).errorCode()))
                    .isEqualTo(Errors.OFFSET_OUT_OF_RANGE);
        }
    }
}
