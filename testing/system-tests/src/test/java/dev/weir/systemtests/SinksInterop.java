package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.bloblang.Json;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.PostgresServer;
import dev.weir.harness.Program;
import dev.weir.harness.RunningProgram;
import dev.weir.harness.S3Server;
import dev.weir.harness.WeirProcess;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.PartialWriteException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.S3Client;

/** The S3 and PostgreSQL outputs, and their examples. */
class SinksInterop extends SharedBroker {
    @TempDir
    Path directory;

    private S3Server s3Server;
    private S3Client s3;
    private PostgresServer postgres;

    @Override
    BrokerProcess prepare(Path shared) throws Exception {
        s3Server = S3Server.start(shared);
        postgres = PostgresServer.start();
        s3 = s3Server.client();
        s3Server.createBucket("earthquakes");
        return WeirProcess.serve(WeirProcess.fromClassPath(), shared);
    }

    @AfterAll
    void stopServers() throws IOException {
        s3Server.close();
        postgres.close();
    }

    private String quakes() throws Exception {
        String topic = uniqueName();
        broker.clients().createTopic(topic, 3, Map.of());
        try (var producer = broker.clients().producer(Map.of())) {
            for (String event : Earthquakes.lines()) {
                var unused = producer.send(
                        new ProducerRecord<>(topic, field(event, "net").getBytes(UTF_8), event.getBytes(UTF_8)));
            }
        }
        return topic;
    }

    private static String field(String event, String name) {
        return (String) ((Map<?, ?>) Json.parse(event.getBytes(UTF_8))).get(name);
    }

    private String s3Output(String bucket, String secret) {
        return "aws_s3: {bucket: %s, endpoint: '%s', region: us-east-1, force_path_style_urls: true, timeout: 1m, credentials: {id: weir, secret: %s}, path: 'in/${! @name }', content_type: text/plain, tags: {by: a b}}"
                .formatted(bucket, s3Server.endpoint(), secret);
    }

    private List<String> query(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(postgres.jdbcUrl());
                ResultSet rows = connection.createStatement().executeQuery(sql)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }

    @Test
    void theS3ExampleWritesOneObjectForABatch() throws Exception {
        String topic = quakes();
        Program example = Aws.example("topic-to-s3", broker)
                .withVariable("TOPIC", topic)
                .withVariable("S3_ENDPOINT", s3Server.endpoint())
                .withVariable("PERIOD", "5s");
        try (RunningProgram weir = example.start(directory.resolve("log"))) {
            await().atMost(Topics.PATIENCE)
                    .untilAsserted(() -> assertThat(Topics.committed(broker.clients(), "to-s3"))
                            .as(weir.log())
                            .isEqualTo(1707));
        }

        List<String> lines = new ArrayList<>();
        var objects = s3.listObjectsV2(request -> request.bucket("earthquakes").prefix(topic))
                .contents();
        for (var object : objects) {
            try (var in = new GZIPInputStream(
                    s3.getObject(request -> request.bucket("earthquakes").key(object.key())))) {
                lines.addAll(new String(in.readAllBytes(), UTF_8).lines().toList());
            }
        }
        assertThat(objects).hasSizeBetween(1, 3);
        assertThat(lines).containsExactlyInAnyOrderElementsOf(Earthquakes.lines());
    }

    @Test
    void aLargeObjectGoesInPartsAndAPathCannotLeaveItsDirectory() throws Exception {
        byte[] large = new byte[17 << 20];
        new Random(1).nextBytes(large);
        List<Message> batch =
                List.of(Message.of(large, Map.of("name", "large")), Message.of(new byte[1], Map.of("name", "../out")));

        try (ComponentTester tester = new ComponentTester()) {
            assertThatThrownBy(() -> tester.output(s3Output("earthquakes", S3Server.SECRET_KEY))
                            .write(batch))
                    .isInstanceOfSatisfying(
                            PartialWriteException.class,
                            partly -> assertThat(partly.failures()).containsOnlyKeys(1))
                    .hasStackTraceContaining("leads out of its directory");
        }
        var object =
                s3.getObjectAsBytes(request -> request.bucket("earthquakes").key("in/large"));
        assertThat(Arrays.equals(object.asByteArrayUnsafe(), large)).isTrue();
        assertThat(object.response().eTag()).endsWith("-3\"");
        assertThat(object.response().contentType()).isEqualTo("text/plain");
        assertThat(object.response().metadata().values()).containsExactly("large");
    }

    @Test
    void thePostgresExampleKeepsTheLastEventOfEachKey() throws Exception {
        Map<String, String> latest = new HashMap<>();
        Earthquakes.lines().forEach(event -> latest.put(field(event, "net"), field(event, "id")));
        Program example = Aws.example("topic-to-postgres", broker)
                .withVariable("TOPIC", quakes())
                .withVariable("DSN", postgres.dsn());

        try (RunningProgram weir = example.start(directory.resolve("log"))) {
            await().atMost(Topics.PATIENCE)
                    .untilAsserted(() -> assertThat(Topics.committed(broker.clients(), "to-postgres"))
                            .as(weir.log())
                            .isEqualTo(1707));
        }
        assertThat(query("SELECT event->>'id' FROM latest")).containsExactlyInAnyOrderElementsOf(latest.values());
    }

    @Test
    void aRawQueryBindsItsValuesAndABatchIsStoredUpToItsBadRow() throws Exception {
        try (ComponentTester tester = new ComponentTester()) {
            Output output = tester.output("""
                    sql_raw:
                      driver: pgx
                      dsn: host=127.0.0.1 port=%d user=postgres password='%s' search_path=public
                      init_statement: CREATE TABLE raw (n int CHECK (n < 9), t text, b bytea, has bool)
                      query: INSERT INTO raw VALUES ($2, $1 || '$3?', $3, '{"a":1}'::jsonb ? 'a');
                      args_mapping: root = [if this == 3 { "ff".decode("hex") } else { "'); DROP TABLE raw; --" }, this, "ff".decode("hex")]""".formatted(postgres.port(), PostgresServer.PASSWORD));

            output.write(List.of(Message.of("1")));
            assertThatThrownBy(() -> output.write(List.of(Message.of("2"), Message.of("9"))))
                    .hasStackTraceContaining("check constraint");
            assertThatThrownBy(() -> output.write(List.of(Message.of("3")))).hasStackTraceContaining("not UTF-8");
        }
        assertThat(query("SELECT concat_ws('|', n, t, b, has) FROM raw ORDER BY n"))
                .containsExactly("1|'); DROP TABLE raw; --$3?|\\xff|t", "2|'); DROP TABLE raw; --$3?|\\xff|t");
    }

    @Test
    void wrongCredentialsAndWhatIsMissingAreNamedAndNothingIsAcknowledged() throws Exception {
        String topic = quakes();
        String sql =
                "sql_insert: {driver: postgres, dsn: '%s', table: absent, columns: [a], args_mapping: 'root = [1]'}";
        String outputs = String.join(
                ", ",
                s3Output("absent", S3Server.SECRET_KEY),
                s3Output("earthquakes", "wrong-secret"),
                sql.formatted(postgres.dsn()),
                sql.formatted(postgres.dsn().replace(PostgresServer.PASSWORD, "wrong-secret")));
        Path config = Files.writeString(directory.resolve("bad.yaml"), """
                input: {%s}
                output: {fallback: [%s]}
                redpanda: {seed_brokers: ['%s']}
                http: {enabled: false}
                shutdown_timeout: 1s""".formatted(
                        new KafkaFeed(broker.clients()).input(topic, ""), outputs, broker.bootstrapServers()));

        try (RunningProgram weir = WeirProcess.fromClassPath()
                .with("run", config.toString())
                .withVariable("AWS_EC2_METADATA_DISABLED", "true")
                .start(directory.resolve("log"))) {
            await().atMost(Topics.PATIENCE)
                    .untilAsserted(() -> assertThat(weir.log())
                            .contains(
                                    "bucket 'absent' (NoSuchBucket",
                                    "bucket 'earthquakes' (SignatureDoesNotMatch",
                                    "absent\\\" does not exist",
                                    "password authentication failed",
                                    "A write failed"));
            assertThat(weir.stop()).isEqualTo(1);
            assertThat(weir.log()).doesNotContain("wrong-secret", PostgresServer.PASSWORD);
        }
        assertThat(Topics.committed(broker.clients(), topic)).isZero();
    }
}
