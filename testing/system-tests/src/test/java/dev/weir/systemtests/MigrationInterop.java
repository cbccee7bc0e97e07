package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.bloblang.Json;
import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Checkout;
import dev.weir.harness.Clients;
import dev.weir.harness.KafkaConnect;
import dev.weir.harness.RunningProgram;
import dev.weir.harness.WeirProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The steps of docs/getting-started/migration.md, with its MirrorMaker 2 config. */
class MigrationInterop {
    private static final Map<String, String> SETTINGS = Map.of(
            "retention.ms",
            "-1",
            "min.insync.replicas",
            "2",
            "compression.type",
            "zstd",
            "max.message.bytes",
            "2000000");

    private static List<String> contents(Clients clients, TopicPartition partition, int count) {
        try (var consumer = clients.consumer(Map.of(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false))) {
            consumer.assign(List.of(partition));
            return Topics.take(consumer, count).stream()
                    .map(record -> String.join(
                            " ",
                            "" + record.timestamp(),
                            Arrays.toString(record.key()),
                            record.headers().toString(),
                            Topics.value(record)))
                    .toList();
        }
    }

    private static void fill(Clients kafka, List<TopicPartition> partitions) throws IOException {
        try (var producer = kafka.producer(Map.of())) {
            int n = 0;
            for (String event : Earthquakes.lines().subList(0, 300)) {
                Map<?, ?> fields = (Map<?, ?>) Json.parse(event.getBytes(UTF_8));
                byte[] network = fields.get("net").toString().getBytes(UTF_8);
                List<Header> headers = List.of(new RecordHeader("network", network));
                TopicPartition to = partitions.get(n++ % partitions.size());
                var unused = producer.send(new ProducerRecord<>(
                        to.topic(),
                        to.partition(),
                        (Long) fields.get("time"),
                        network,
                        event.getBytes(UTF_8),
                        headers));
            }
        }
    }

    @Test
    void recordsSettingsAndGroupPositionsMoveIn(@TempDir Path old, @TempDir Path fresh) throws Exception {
        try (BrokerProcess kafka = ApacheKafka.prepare(old);
                BrokerProcess weir = WeirProcess.serve(
                        WeirProcess.fromClassPath(), fresh, "--set=auto_create_topics_enabled=false")) {
            kafka.start();
            weir.start();
            List<TopicPartition> partitions = kafka.clients().createTopic("quakes", 3, SETTINGS);
            fill(kafka.clients(), partitions);
            TopicPartition trimmed = partitions.get(0);
            try (var admin = kafka.clients().admin()) {
                admin.deleteRecords(Map.of(trimmed, RecordsToDelete.beforeOffset(30)))
                        .all()
                        .get();
                admin.alterConsumerGroupOffsets("readers", Map.of(trimmed, new OffsetAndMetadata(100)))
                        .all()
                        .get();
            }
            String config = Files.readString(Checkout.root().resolve("examples/migration/mirror-maker.properties"))
                    .replace("127.0.0.1:9092", weir.bootstrapServers())
                    .replace("kafka.example.com:9092", kafka.bootstrapServers());

            try (RunningProgram mirror = KafkaConnect.mirrorMaker(fresh, config).start(fresh.resolve("mirror.log"))) {
                await().atMost(Duration.ofMinutes(2))
                        .pollInterval(Duration.ofSeconds(1))
                        .untilAsserted(() -> assertThat(Topics.committed(weir.clients(), "readers"))
                                .as(mirror.log())
                                .isEqualTo(70));
                for (TopicPartition partition : partitions) {
                    int count = partition.equals(trimmed) ? 70 : 100;
                    assertThat(contents(weir.clients(), partition, count))
                            .isEqualTo(contents(kafka.clients(), partition, count));
                }
            }
            try (var admin = weir.clients().admin()) {
                var topic = new ConfigResource(ConfigResource.Type.TOPIC, "quakes");
                assertThat(admin.describeConfigs(List.of(topic)).all().get().get(topic).entries().stream()
                                .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value)))
                        .containsAllEntriesOf(SETTINGS);
            }
        }
    }
}
