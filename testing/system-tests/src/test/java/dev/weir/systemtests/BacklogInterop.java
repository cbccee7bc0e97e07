package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import dev.weir.harness.Ports;
import dev.weir.harness.RunningProgram;
import dev.weir.harness.WeirProcess;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A pipeline with a small heap, a large backlog and nowhere to write. */
class BacklogInterop {
    private static final int PARTITIONS = 64;
    private static final int RECORDS = 2_000_000;
    private static final int RECORD_BYTES = 1000;
    private static final long HEAP_BYTES = 256 << 20;

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void memoryLevelsOffWhileTheSinkIsDownAndTheBacklogDrainsAfterwards(@TempDir Path directory) throws Exception {
        try (BrokerProcess source = node(directory.resolve("source"));
                BrokerProcess sink = node(directory.resolve("sink"))) {
            source.start();
            fill(source.clients());
            int httpPort = Ports.free();
            Path config = Files.writeString(directory.resolve("copy.yaml"), """
                    input:
                      kafka_franz: {seed_brokers: ['%s'], topics: [backlog], consumer_group: copy, commit_period: 1s}
                    pipeline: {processors: [mutation: 'meta seen = "yes"']}
                    output:
                      kafka_franz: {seed_brokers: ['%s'], topic: copy, batching: {count: 1000000, period: 1s}}
                    http: {address: '127.0.0.1:%d'}
                    """.formatted(
                            source.bootstrapServers(), sink.bootstrapServers(), httpPort));
            try (RunningProgram weir = WeirProcess.launcher()
                    .withVariable("WEIR_JAVA_OPTS", "-Xmx" + HEAP_BYTES)
                    .with("run", config.toString())
                    .start(directory.resolve("run.log"))) {
                await().atMost(Duration.ofMinutes(2))
                        .ignoreExceptionsInstanceOf(IOException.class)
                        .until(() -> bufferedBytes(httpPort) > HEAP_BYTES / 16);
                await().during(Duration.ofSeconds(15))
                        .atMost(Duration.ofSeconds(20))
                        .until(() -> bufferedBytes(httpPort) < HEAP_BYTES / 4 && weir.residentBytes() < 2 * HEAP_BYTES);
                assertThat(Topics.committed(source.clients(), "copy")).isZero();

                sink.start();
                awaitDrained(weir, source.clients());
                assertThat(weir.stop()).as(weir.log()).isZero();
            }
            try (var consumer = sink.clients().consumer(Map.of())) {
                assertThat(consumer.endOffsets(List.of(new TopicPartition("copy", 0)))
                                .values())
                        .containsExactly((long) RECORDS);
            }
        }
    }

    /** Fails on a stall. How long the whole takes depends on what else the machine is doing. */
    private static void awaitDrained(RunningProgram weir, Clients source) throws IOException {
        long committed = 0;
        while (committed < RECORDS) {
            long before = committed;
            committed = await("a commit beyond " + before)
                    .atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> Topics.committed(source, "copy"), now -> now > before || !weir.isAlive());
            assertThat(weir.isAlive()).as(weir.log()).isTrue();
        }
    }

    private static BrokerProcess node(Path directory) throws IOException {
        return WeirProcess.serve(
                WeirProcess.fromClassPath(), Files.createDirectory(directory), "--set=write_caching_default=true");
    }

    private static void fill(Clients clients) throws Exception {
        clients.createTopic("backlog", PARTITIONS, Map.of());
        byte[] value = new byte[RECORD_BYTES];
        try (var producer = clients.producer(Map.of(ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10))) {
            for (int n = 0; n < RECORDS; n++) {
                byte[] key = Integer.toString(n % 6400).getBytes(UTF_8);
                var unused = producer.send(new ProducerRecord<>("backlog", n % PARTITIONS, key, value));
            }
        }
    }

    private static double bufferedBytes(int port) throws IOException {
        try (InputStream metrics =
                URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream()) {
            return new String(metrics.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith("pipeline_buffered_bytes"))
                    .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                    .sum();
        }
    }
}
