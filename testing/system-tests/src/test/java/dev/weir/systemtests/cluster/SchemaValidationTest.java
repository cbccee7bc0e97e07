package dev.weir.systemtests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.SchemaText;
import dev.weir.schemas.WireFormat;
import dev.weir.schemas.client.HttpRegistryTransport;
import dev.weir.schemas.client.RegistryClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A topic that takes only registered schema ids. They are registered through a node that does not lead it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SchemaValidationTest {
    private Nodes nodes;
    private int sizes;

    @BeforeAll
    void start(@TempDir Path directory) {
        nodes = Nodes.started(directory, 3, (id, node) -> node.http("127.0.0.1:0"));
        nodes.awaitHealthy();
    }

    @AfterAll
    void stop() {
        nodes.close();
    }

    private void createTopic(String topic, String field) throws Exception {
        Clusters.createTopic(nodes.clients(), topic, 1, 3, Map.of("confluent." + field + ".schema.validation", "true"));
    }

    private RegistryClient registryOfAFollower(String topic) throws Exception {
        int other = Clusters.leaderOf(nodes.clients(), new TopicPartition(topic, 0)) % 3 + 1;
        return new RegistryClient(
                new HttpRegistryTransport(nodes.node(other).httpUrl() + "/registry", Optional.empty(), Map.of()));
    }

    private byte[] recordOfNewSchema(String topic, String subject) throws Exception {
        RegistryClient registry = registryOfAFollower(topic);
        registry.setCompatibility(subject, "NONE");
        int id = registry.register(
                subject,
                new SchemaText(SchemaFormat.AVRO, "{\"type\":\"fixed\",\"name\":\"F\",\"size\":" + ++sizes + "}"),
                false);
        return WireFormat.withPrefix(id, List.of(), new byte[sizes]);
    }

    private static void assertRefused(Future<RecordMetadata> sent, String reason) {
        assertThatThrownBy(sent::get)
                .hasCauseInstanceOf(InvalidRecordException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "zstd"})
    void onlyValuesOfTheTopicsSubjectAndTombstonesAreTaken(String codec) throws Exception {
        createTopic(codec, "value");
        byte[] good = recordOfNewSchema(codec, codec + "-value");
        try (var producer = nodes.clients().producer(Map.of("compression.type", codec))) {
            assertRefused(
                    producer.send(new ProducerRecord<>(codec, "plain text".getBytes(UTF_8))),
                    "does not begin with a schema id");
            assertRefused(producer.send(new ProducerRecord<>(codec, new byte[0])), "does not begin with a schema id");
            assertRefused(
                    producer.send(new ProducerRecord<>(codec, recordOfNewSchema(codec, "other-value"))),
                    "is not registered for " + codec + "-value");
            assertThat(producer.send(new ProducerRecord<>(codec, new byte[1], good))
                            .get()
                            .offset())
                    .isZero();
            assertThat(producer.send(new ProducerRecord<>(codec, new byte[1], null))
                            .get()
                            .offset())
                    .isOne();
        }
    }

    @Test
    void keysAreCheckedInATransactionToo() throws Exception {
        createTopic("keyed", "key");
        try (var producer = nodes.clients().producer(Map.of("transactional.id", "t"))) {
            producer.initTransactions();
            producer.beginTransaction();
            assertRefused(
                    producer.send(
                            new ProducerRecord<>("keyed", recordOfNewSchema("keyed", "keyed-value"), new byte[1])),
                    "keyed-key");
            producer.abortTransaction();
            producer.beginTransaction();
            var sent =
                    producer.send(new ProducerRecord<>("keyed", recordOfNewSchema("keyed", "keyed-key"), new byte[1]));
            producer.commitTransaction();
            assertThat(sent.get().hasOffset()).isTrue();
        }
    }

    @Test
    void aRecordThatWaitsForTheRegistryIsNotOvertaken() throws Exception {
        createTopic("ordered", "value");
        byte[] known = recordOfNewSchema("ordered", "ordered-value");
        List<Future<RecordMetadata>> sent = new ArrayList<>();
        try (var producer = nodes.clients()
                .producer(Map.of("enable.idempotence", false, "retries", 0, "batch.size", 0, "linger.ms", 0))) {
            for (int round = 0; round < 10; round++) {
                sent.add(producer.send(new ProducerRecord<>("ordered", recordOfNewSchema("ordered", "ordered-value"))));
                IntStream.range(0, 4).forEach(i -> sent.add(producer.send(new ProducerRecord<>("ordered", known))));
            }
        }
        for (int i = 0; i < sent.size(); i++) {
            assertThat(sent.get(i).get().offset()).isEqualTo(i);
        }
    }

    @Test
    void anIdThatIsDeletedPermanentlyOnAnotherNodeIsSoonRefused() throws Exception {
        createTopic("retired", "value");
        var record = new ProducerRecord<byte[], byte[]>("retired", recordOfNewSchema("retired", "retired-value"));
        try (var producer = nodes.clients().producer(Map.of())) {
            assertThat(producer.send(record).get().offset()).isZero();
            RegistryClient registry = registryOfAFollower("retired");
            registry.deleteSubject("retired-value", false);
            registry.deleteSubject("retired-value", true);

            await().atMost(Clusters.PATIENCE)
                    .untilAsserted(() -> assertRefused(producer.send(record), "is not registered for retired-value"));
        }
    }
}
