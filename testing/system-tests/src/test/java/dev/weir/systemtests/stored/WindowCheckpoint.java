package dev.weir.systemtests.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Message;
import dev.weir.systemtests.ProbeSink;
import dev.weir.systemtests.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/** The commit of a pipeline that has written the first of a record's two sliding windows. */
final class WindowCheckpoint implements Content {
    private static final String CONFIG = """
            input: {kafka_franz: {topics: [%1$s-readings], consumer_group: %1$s-windows}}
            buffer: {system_window: {size: 48h, slide: 24h, timestamp_mapping: root = this.time}}
            output: {probe: {}}
            """;

    @Override
    public void write(Node node, String name) throws Exception {
        node.clients.createTopic(name + "-readings", 1, Map.of());
        String reading = "{\"time\":%d,\"n\":1}"
                .formatted(Instant.now().minus(Duration.ofDays(1)).getEpochSecond());
        assertThat(firstWindowAfterAdding(reading, node, name)).containsExactly(reading);
    }

    @Override
    public void check(Node node, String name) throws Exception {
        String late = Topics.read(node.clients, readings(name)).get(0).replace("1}", "2}");
        assertThat(firstWindowAfterAdding(late, node, name)).containsExactly(late);
    }

    private static TopicPartition readings(String name) {
        return new TopicPartition(name + "-readings", 0);
    }

    private static List<String> firstWindowAfterAdding(String value, Node node, String name) throws Exception {
        Topics.write(node.clients, readings(name), "none", List.of(value));
        var sink = new ProbeSink();
        Pipeline pipeline = PipelineConfig.fromText(CONFIG.formatted(name))
                .component(sink.component())
                .defaultBrokers(node.process.bootstrapServers())
                .load()
                .start();
        try (pipeline) {
            sink.awaitCount(1);
        }
        return sink.written.stream()
                .collect(Collectors.groupingBy(
                        message -> String.valueOf(message.metadata().get("window_end_timestamp")),
                        TreeMap::new,
                        Collectors.mapping(Message::text, Collectors.toList())))
                .firstEntry()
                .getValue();
    }
}
