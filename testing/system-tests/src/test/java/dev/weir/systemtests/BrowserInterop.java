package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.embedded.Weir;
import dev.weir.harness.Checkout;
import dev.weir.harness.Clients;
import dev.weir.harness.Ports;
import dev.weir.harness.Program;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.SchemaText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drives a node's console in headless Chromium. The screenshots are left in {@code target/screenshots}. */
class BrowserInterop {
    /** The script expects these names, and that they stay text. */
    private static final String MARKUP = "<img src=x onerror=alert(1)>&#/?";

    @Test
    void aPersonCanUseEveryPageAndAction(@TempDir Path pipelines) throws Exception {
        Files.writeString(pipelines.resolve("broken.yaml"), "input: {no_such_input: {}}\noutput: {drop: {}}\n");
        Files.writeString(pipelines.resolve("stuck.yaml"), """
                input: {generate: {count: 3, interval: '', mapping: 'root = "x"'}}
                pipeline: {ordering: partition}
                output: {http_client: {url: 'http://127.0.0.1:%d/', retries: 0}}
                shutdown_timeout: 100ms
                """.formatted(Ports.free()));
        try (Weir weir = Weir.builder()
                .http("127.0.0.1:0")
                .pipelines(pipelines)
                .set("shards", "1")
                .start()) {
            Clients clients = new Clients(weir.bootstrapServers());
            TopicPartition orders = clients.createTopic("orders", 1, Map.of()).get(0);
            clients.createTopic("wide", 10_000, Map.of());
            long firstMillis = System.currentTimeMillis() - 600_000;
            try (var producer = clients.producer(Map.of());
                    Admin admin = clients.admin()) {
                for (int i = 0; i < 120; i++) {
                    var unused = producer.send(new ProducerRecord<>(
                            "orders",
                            0,
                            firstMillis + 1000L * i,
                            MARKUP.getBytes(UTF_8),
                            ("order " + i).getBytes(UTF_8)));
                }
                producer.flush();
                admin.alterConsumerGroupOffsets("billing", Map.of(orders, new OffsetAndMetadata(19)))
                        .all()
                        .get();
                admin.alterConsumerGroupOffsets(MARKUP, Map.of(orders, new OffsetAndMetadata(120)))
                        .all()
                        .get();
            }
            browse("console.cjs", weir);
        }
    }

    @Test
    void plansTailsAndSearchesTellTheTruth() throws Exception {
        try (Weir weir = Weir.builder()
                .http("127.0.0.1:0")
                .set("shards", "1")
                .set("enable_sasl", "true")
                .set("bootstrap_user", "root:secret")
                .start()) {
            Clients clients = new Clients(weir.bootstrapServers()).as("root", "secret", "PLAIN");
            TopicPartition orders = clients.createTopic("orders", 1, Map.of()).get(0);
            Topics.write(
                    clients,
                    orders,
                    "none",
                    Topics.numbers(0, 2000).stream()
                            .map("{\"n\":%s}"::formatted)
                            .toList());
            try (Admin admin = clients.admin()) {
                admin.alterConsumerGroupOffsets(MARKUP, Map.of(orders, new OffsetAndMetadata(100)))
                        .all()
                        .get();
            }
            var cli = new CliFixture(weir.bootstrapServers(), "", false);
            cli.out("user create ann --new-password hers --user root --password secret");
            cli.out("acl create --allow ann -o describe --topic * --group * --user root --password secret");

            browse("actions.cjs", weir);
        }
    }

    @Test
    void schemasAndTheirRecordsCanBeRead() throws Exception {
        try (Weir weir = Weir.builder().http("127.0.0.1:0").set("shards", "1").start()) {
            new Clients(weir.bootstrapServers()).createTopic("orders", 1, Map.of());
            for (String type : List.of("int", "long")) {
                RegistryTest.clientOf(weir.httpUrl() + "/registry")
                        .register(
                                MARKUP,
                                new SchemaText(
                                        SchemaFormat.AVRO,
                                        "{\"type\":\"record\",\"name\":\"Order\",\"fields\":[{\"name\":\"id\",\"type\":\""
                                                + type + "\"}]}"),
                                false);
            }
            browse("schemas.cjs", weir);
        }
    }

    private static void browse(String script, Weir weir) throws Exception {
        Program.Result result = Program.of(
                        "node",
                        Checkout.root()
                                .resolve("testing/system-tests/src/test/browser/" + script)
                                .toString())
                .with(
                        weir.httpUrl(),
                        MARKUP,
                        Checkout.root().resolve("target/screenshots").toString())
                .withVariable(
                        "NODE_PATH",
                        Provided.installed("browser").resolve("node_modules").toString())
                .run();

        assertThat(result.orThrow()).endsWith("done\n");
    }
}
