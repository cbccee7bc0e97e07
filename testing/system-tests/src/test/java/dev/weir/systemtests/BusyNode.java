package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.embedded.Weir;
import dev.weir.harness.Clients;
import dev.weir.harness.HttpCalls;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordTooLargeException;

/** A node in the test's JVM with something to show for every metric: pipelines, and a group that is catching up. */
final class BusyNode implements AutoCloseable {
    static final String AWKWARD_GROUP = "slow \"\\\n} é";

    private static final String PIPELINE = """
                input: {kafka_franz: {topics: [in], consumer_group: copy, commit_period: 100ms}}
                pipeline:
                  processors:
                    - mapping: 'root = if content() == "3" { throw("no") } else { content() }'
                    - catch: []
                output: {kafka_franz: {topic: out}}
                """;

    private final Weir weir;

    BusyNode(Path parent, String perPartition) throws Exception {
        Path directory = Files.createTempDirectory(parent, "pipelines");
        weir = Weir.builder()
                .http("127.0.0.1:0")
                .pipelines(directory)
                .set("cloud_storage_url", "file://" + Files.createTempDirectory(parent, "store"))
                .set("metrics_per_partition", perPartition)
                .start();
        try {
            getBusy(directory);
        } catch (Exception | AssertionError failure) {
            weir.close();
            throw failure;
        }
    }

    private void getBusy(Path directory) throws Exception {
        Clients clients = new Clients(weir.bootstrapServers());
        TopicPartition in = clients.createTopic("in", 1, Map.of("remote.storage.enable", "true"))
                .get(0);
        Topics.write(clients, in, "none", Topics.numbers(0, 1000));
        TopicPartition tiny =
                clients.createTopic("tiny", 1, Map.of("max.message.bytes", "1")).get(0);
        assertThatThrownBy(() -> Topics.write(clients, tiny, "none", List.of("a")))
                .hasCauseInstanceOf(RecordTooLargeException.class);
        Files.writeString(directory.resolve("copy.yaml"), PIPELINE);
        await().atMost(Topics.PATIENCE).until(() -> Topics.committed(clients, "copy") == 1000);
        try (Admin admin = clients.admin()) {
            AtomicLong offset = new AtomicLong();
            await().atMost(Topics.PATIENCE).until(() -> {
                admin.alterConsumerGroupOffsets(
                                AWKWARD_GROUP, Map.of(in, new OffsetAndMetadata(offset.incrementAndGet())))
                        .all()
                        .get();
                return get("/api/lag?topic=in").matches("(?s).*\"group\":\"slow[^{]*\"catch_up_seconds\":\\d.*");
            });
        }
    }

    String get(String path) throws Exception {
        var response = HttpCalls.get(weir.httpUrl() + path);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }

    @Override
    public void close() {
        weir.close();
    }
}
