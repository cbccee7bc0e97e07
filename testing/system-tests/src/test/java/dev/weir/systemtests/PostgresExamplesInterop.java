package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Checkout;
import dev.weir.harness.Ports;
import dev.weir.harness.PostgresServer;
import dev.weir.harness.Program;
import dev.weir.harness.RunningProgram;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example that fills a table, and then the one that copies its changes to a topic, each as a process of its own. */
class PostgresExamplesInterop extends SharedBroker {
    private static final int EARTHQUAKES = 1707;

    @Override
    BrokerProcess prepare(Path shared) throws Exception {
        return WeirProcess.serve(WeirProcess.fromClassPath(), shared);
    }

    private static Program enrichExample(String name, int port) {
        return WeirProcess.fromClassPath()
                .with("run", "--set", "http.enabled=false")
                .with(Checkout.root()
                        .resolve("examples/enrich/" + name + ".yaml")
                        .toString())
                .withVariable("NETWORKS", Ports.LOOPBACK + ":" + port);
    }

    @Test
    void enrichedRowsReachATopicAndSoDoTheirChangesThroughAKill(@TempDir Path directory) throws Exception {
        int port = Ports.free();
        try (PostgresServer postgres = PostgresServer.start("wal_level=logical", "fsync=off");
                Connection connection = DriverManager.getConnection(postgres.jdbcUrl());
                Statement sql = connection.createStatement();
                var consumer = broker.clients().consumer(Map.of())) {
            try (RunningProgram networks = enrichExample("networks", port).start(directory.resolve("networks.log"))) {
                networks.awaitPort(port);
                enrichExample("enrich", port)
                        .withVariable("DSN", postgres.dsn())
                        .run()
                        .orThrow();
            }
            // Every network is named, and not only the first, whose answer the cache had.
            ResultSet named =
                    sql.executeQuery("SELECT count(*) FROM earthquakes WHERE (network = 'Alaska') = (id LIKE 'ak%')");
            assertThat(named.next() ? named.getInt(1) : 0).isEqualTo(EARTHQUAKES);

            broker.clients().createTopic("earthquake-changes", 1, Map.of());
            consumer.assign(List.of(new TopicPartition("earthquake-changes", 0)));
            Map<String, String> latest = new HashMap<>();
            Consumer<ConsumerRecord<byte[], byte[]>> remember =
                    record -> latest.put(new String(record.key(), UTF_8), new String(record.value(), UTF_8));
            Program changes = Aws.example("postgres-to-topic", broker).withVariable("DSN", postgres.dsn());
            try (RunningProgram weir = changes.start(directory.resolve("changes.log"))) {
                Topics.take(consumer, EARTHQUAKES).forEach(remember);
                assertThat(latest).hasSize(EARTHQUAKES);

                weir.kill();
                sql.execute(
                        "UPDATE earthquakes SET mag = 1 WHERE id = 'uw61345682'; DELETE FROM earthquakes WHERE id = 'mb80279649'");
                weir.start();
                await().pollInSameThread().untilAsserted(() -> {
                    consumer.poll(Duration.ofMillis(100)).forEach(remember);
                    assertThat(latest.get("mb80279649")).as(weir.log()).startsWith("{\"operation\":\"delete\"");
                    assertThat(latest.get("uw61345682"))
                            .endsWith("\"row\":{\"id\":\"uw61345682\",\"mag\":1,\"network\":\"Pacific Northwest\"}}");
                });
                assertThat(weir.stop()).isZero();
            }
        }
    }
}
