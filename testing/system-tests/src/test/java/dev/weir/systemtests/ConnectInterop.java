package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.KafkaConnect;
import dev.weir.harness.Ports;
import dev.weir.harness.RunningProgram;
import dev.weir.harness.WeirProcess;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kafka Connect in distributed mode, with an exactly-once source. */
class ConnectInterop extends SharedBroker {
    private static final String WORKER = """
            group.id=connect
            key.converter=org.apache.kafka.connect.storage.StringConverter
            value.converter=org.apache.kafka.connect.storage.StringConverter
            exactly.once.source.support=enabled
            offset.flush.interval.ms=200
            config.storage.topic=connect-configs
            offset.storage.topic=connect-offsets
            status.storage.topic=connect-status
            config.storage.replication.factor=1
            offset.storage.replication.factor=1
            status.storage.replication.factor=1
            """;

    private final int port = Ports.free();

    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory);
    }

    private void create(String name, String config, RunningProgram worker) {
        var request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:%d/connectors/%s/config".formatted(port, name)))
                .header("Content-Type", "application/json")
                .timeout(Topics.PATIENCE)
                .PUT(HttpRequest.BodyPublishers.ofString(config))
                .build();
        HttpClient client = HttpClient.newHttpClient();
        await().atMost(Topics.PATIENCE)
                .ignoreExceptionsInstanceOf(IOException.class)
                .untilAsserted(() -> assertThat(client.send(request, HttpResponse.BodyHandlers.discarding())
                                .statusCode())
                        .as(worker.log())
                        .isIn(200, 201));
    }

    @Test
    void aFileIsCopiedThroughATopicAndARestartedWorkerGoesOn(@TempDir Path directory) throws Exception {
        Path in = Files.writeString(directory.resolve("in"), Earthquakes.text());
        Path out = Files.createFile(directory.resolve("out"));
        try (RunningProgram worker = KafkaConnect.distributed(directory, broker.bootstrapServers(), port, WORKER)
                .start(directory.resolve("log"))) {
            create("source", """
                    {"connector.class": "FileStreamSource", "file": "%s", "topic": "lines"}""".formatted(in), worker);
            create("sink", """
                    {"connector.class": "FileStreamSink", "file": "%s", "topics": "lines"}""".formatted(out), worker);
            await().atMost(Topics.PATIENCE).until(() -> Files.size(out) >= Files.size(in));

            worker.stop();
            broker.kill();
            broker.start();
            Files.writeString(in, "aftershock\n", StandardOpenOption.APPEND);
            worker.start();
            await().atMost(Topics.PATIENCE).until(() -> Files.size(out) >= Files.size(in));
            assertThat(out).hasSameBinaryContentAs(in);
        }
    }
}
