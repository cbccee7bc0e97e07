package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Checkout;
import dev.weir.harness.HttpCalls;
import dev.weir.harness.Program;
import dev.weir.harness.RunningProgram;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** However a compacted topic ends, clients in other languages get each record once, and then wait for the next. */
class QuietTopicInterop extends SharedBroker {
    private static final Pattern FETCHES = Pattern.compile("weir_broker_requests_total\\{api=\"(?i:fetch)\"} (\\S+)");
    private static final Duration IDLE = Duration.ofSeconds(3);

    enum LastWrite {
        TOMBSTONE,
        COMMIT_MARKER,
        /** Compaction leaves a batch without records in its place. */
        RECORD_WITHOUT_KEY
    }

    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory, "--set=log_compaction_interval_ms=20");
    }

    private List<Program> clientsOf(String topic) {
        Path installed = Provided.installed("clients");
        Path sources = Checkout.root().resolve("testing/system-tests/src/test/clients");
        String brokers = broker.bootstrapServers();
        return List.of(
                Program.of("kcat", "-C", "-u", "-q", "-b", brokers, "-t", topic),
                Program.of("/usr/bin/python3", sources + "/follow.py", brokers, topic),
                Program.of("node", sources + "/follow.cjs", brokers, topic)
                        .withVariable("NODE_PATH", installed + "/node_modules"),
                Program.of(installed + "/sarama-follow", brokers, topic));
    }

    private static void send(Producer<byte[], byte[]> producer, String topic, String key, String value)
            throws Exception {
        producer.send(new ProducerRecord<>(
                        topic, key == null ? null : key.getBytes(UTF_8), value == null ? null : value.getBytes(UTF_8)))
                .get();
    }

    private TopicPartition compactedTopic(LastWrite last) throws Exception {
        String topic = uniqueName();
        TopicPartition partition = broker.clients()
                // Or the last record would stay, if it came late enough to get a small segment of its own.
                .createTopic(
                        topic,
                        1,
                        Map.of("min.cleanable.dirty.ratio", "0", "segment.ms", "200", "delete.retention.ms", "100"))
                .get(0);
        try (var producer = broker.clients().producer(Map.of());
                var transactor = broker.clients().producer(Map.of("transactional.id", topic));
                var admin = broker.clients().admin()) {
            send(producer, topic, "a", "value-0");
            send(producer, topic, "a", "value-1");
            transactor.initTransactions();
            transactor.beginTransaction();
            send(transactor, topic, "b", "value-2");
            transactor.commitTransaction();
            if (last != LastWrite.COMMIT_MARKER) {
                send(producer, topic, last == LastWrite.TOMBSTONE ? "c" : null, null);
            }
            var compact = new AlterConfigOp(new ConfigEntry("cleanup.policy", "compact"), AlterConfigOp.OpType.SET);
            admin.incrementalAlterConfigs(
                            Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), List.of(compact)))
                    .all()
                    .get();
        }
        // Long enough for the pass that takes tombstones and markers, too.
        await().during(Duration.ofSeconds(1))
                .until(() -> readToTheEnd(partition).size() <= (last == LastWrite.TOMBSTONE ? 3 : 2));
        return partition;
    }

    private List<Long> readToTheEnd(TopicPartition partition) {
        List<Long> offsets = new ArrayList<>();
        try (var consumer = broker.clients().consumer(Map.of("fetch.max.wait.ms", 20))) {
            consumer.assign(List.of(partition));
            long end = consumer.endOffsets(List.of(partition)).get(partition);
            await().pollInSameThread().until(() -> {
                consumer.poll(Duration.ofMillis(50)).forEach(record -> offsets.add(record.offset()));
                return consumer.position(partition) == end;
            });
        }
        return offsets;
    }

    private double fetches() throws Exception {
        String metrics = HttpCalls.get(WeirProcess.httpUrl(broker) + "/metrics").body();
        return Double.parseDouble(
                FETCHES.matcher(metrics).results().findFirst().orElseThrow().group(1));
    }

    @ParameterizedTest
    @EnumSource
    void eachRecordComesOnceAndThenFetchesWait(LastWrite last, @TempDir Path logs) throws Exception {
        TopicPartition partition = compactedTopic(last);
        List<RunningProgram> clients = new ArrayList<>();
        try (var producer = broker.clients().producer(Map.of())) {
            for (Program client : clientsOf(partition.topic())) {
                RunningProgram running = client.start(logs.resolve(clients.size() + ".log"));
                clients.add(running);
                await().untilAsserted(() -> assertThat(running.log()).contains("value-2"));
            }
            double before = fetches();
            Thread.sleep(IDLE.toMillis());
            // The most impatient of them waits 250 ms.
            assertThat(fetches() - before).isLessThan(5.0 * IDLE.toSeconds() * clients.size());

            send(producer, partition.topic(), "d", "value-3");
            for (RunningProgram client : clients) {
                await().untilAsserted(() -> assertThat(client.log()).contains("value-3"));
                assertThat(client.log().lines().filter(line -> line.startsWith("value-")))
                        .containsExactly("value-1", "value-2", "value-3");
            }
        } finally {
            clients.forEach(RunningProgram::close);
        }
    }
}
