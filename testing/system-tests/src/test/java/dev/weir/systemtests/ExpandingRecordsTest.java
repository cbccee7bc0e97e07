package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Records that are small as they are stored, against processes whose heap is far smaller than what they expand to. */
class ExpandingRecordsTest {
    private static final int RECORDS = 1000;
    private static final int RECORD_BYTES = 900_000;
    private static final int HUGE_BYTES = 200_000_000;
    static final Program WEIR = WeirProcess.withHeap("192m");

    @TempDir
    static Path directory;

    private static BrokerProcess node;

    @BeforeAll
    static void start() throws Exception {
        node = WeirProcess.serve(
                WEIR,
                directory,
                "--pipelines",
                Files.createDirectory(directory.resolve("pipelines")).toString());
        node.start();
        fill(node.clients());
    }

    static void fill(Clients clients) throws Exception {
        clients.createTopic("many", 50, Map.of());
        clients.createTopic("huge", 2, Map.of());
        try (var producer = clients.producer(Map.of(
                "compression.type", "zstd", "max.request.size", 2 * HUGE_BYTES, "buffer.memory", 2L * HUGE_BYTES))) {
            byte[] value = new byte[RECORD_BYTES];
            for (int n = 0; n < RECORDS; n++) {
                var unused = producer.send(new ProducerRecord<>("many", n % 50, null, value));
            }
            for (int size : List.of(1, HUGE_BYTES, 2)) {
                producer.send(new ProducerRecord<>("huge", 0, null, new byte[size]))
                        .get();
            }
        }
    }

    @AfterAll
    static void stop() throws Exception {
        assertThat(node.stop()).as(node.log()).isZero();
    }

    private static TopicPartition runLengthsOf(String topic) throws Exception {
        TopicPartition lengths =
                node.clients().createTopic(topic + "-lengths", 1, Map.of()).get(0);
        Files.writeString(directory.resolve("pipelines/" + topic + ".yaml"), """
        input: {kafka_franz: {topics: [%s], consumer_group: %1$s, commit_period: 100ms}}
        pipeline: {processors: [mapping: root = content().length()]}
        output: {kafka_franz: {topic: %1$s-lengths}}""".formatted(topic));
        return lengths;
    }

    private static Program.Result command(String... arguments) throws Exception {
        return WEIR.with(arguments).with("--brokers", node.bootstrapServers()).run();
    }

    @Test
    void aPipelineReadsManyAFewAtATime() throws Exception {
        TopicPartition lengths = runLengthsOf("many");

        await().atMost(Topics.PATIENCE).until(() -> Topics.committed(node.clients(), "many") == RECORDS);

        assertThat(Topics.read(node.clients(), lengths)).hasSize(RECORDS).containsOnly("" + RECORD_BYTES);
    }

    @Test
    void aPipelineStopsOnlyThePartitionOfAHugeOne() throws Exception {
        TopicPartition lengths = runLengthsOf("huge");
        await().atMost(Topics.PATIENCE)
                .until(() -> node.log().contains("The record of huge/0 at 1 expands to 2000000"));

        Topics.write(node.clients(), new TopicPartition("huge", 1), "zstd", List.of("abc"));

        await().atMost(Topics.PATIENCE).until(() -> Topics.committed(node.clients(), "huge") == 2);
        assertThat(Topics.read(node.clients(), lengths)).containsExactlyInAnyOrder("1", "3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "zstd"})
    void headersCountAsWhatTheyTakeInTheHeap(String codec) throws Exception {
        String topic = "headers-" + codec;
        node.clients().createTopic(topic, 2, Map.of());
        try (var producer = node.clients().producer(Map.of("compression.type", codec))) {
            for (int n = 0; n <= 60; n++) {
                List<Header> headers = Collections.nCopies(n == 60 ? 400_000 : 50_000, new RecordHeader("", null));
                var unused = producer.send(new ProducerRecord<>(topic, n / 60, (byte[]) null, new byte[1], headers));
            }
        }
        runLengthsOf(topic);

        await().atMost(Topics.PATIENCE)
                .until(() -> Topics.committed(node.clients(), topic) == 60
                        && node.log().contains("The record of " + topic + "/1 at 0 expands to"));
    }

    @Test
    void consumeNamesAHugeOneAndCanStartAfterIt() throws Exception {
        Program.Result refused = command("topic", "consume", "huge", "--partitions", "0", "--until-end");
        Program.Result after = command("topic", "consume", "huge", "--partitions", "0", "--until-end", "--from", "2");

        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.out()).isEqualTo("\0\n");
        assertThat(refused.err()).contains("huge/0 at 1 expands to", "--from");
        assertThat(after.orThrow()).isEqualTo("\0\0\n");
    }
}
