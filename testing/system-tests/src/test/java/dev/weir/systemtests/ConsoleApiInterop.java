package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console of {@code weir lag --http}, in front of Apache Kafka. */
class ConsoleApiInterop extends ConsoleContract {
    private BrokerProcess kafka;
    private RunningCommand exporter;

    @BeforeAll
    void start(@TempDir Path directory) throws Exception {
        kafka = ApacheKafka.prepare(directory);
        kafka.start();
        clients = kafka.clients();
        exporter = new CliFixture(kafka).start("lag --http 127.0.0.1:0 --console-access write");
        console = new ConsoleClient(exporter.awaitErr("http://\\S+"));
    }

    @AfterAll
    void stop() {
        try {
            if (exporter != null) {
                exporter.close();
            }
        } finally {
            if (kafka != null) {
                kafka.close();
            }
        }
    }

    @Test
    void aConsumerThatAssignsItselfAndCommitsAtItsDefaultPaceIsNoticed() throws Exception {
        TopicPartition partition = clients.createTopic("paced", 1, Map.of()).get(0);
        Topics.write(clients, partition, "none", Topics.numbers(0, 1000));
        Map<String, ?> config = Map.of(
                "group.id",
                "paced",
                "enable.auto.commit",
                true,
                "auto.offset.reset",
                "earliest",
                "max.poll.records",
                1);
        try (var consumer = clients.consumer(config)) {
            consumer.assign(List.of(partition));
            Topics.take(consumer, 1);
            consumer.commitSync();
            var preview = new FutureTask<>(() -> console.refusal("plan-move", Map.of("group", "paced", "to", "end")));
            new Thread(preview).start();
            await().atMost(Topics.PATIENCE).pollInSameThread().until(() -> {
                consumer.poll(Duration.ZERO);
                return preview.isDone();
            });

            assertThat(preview.get()).startsWith("409").contains("advancing");
        }
    }
}
