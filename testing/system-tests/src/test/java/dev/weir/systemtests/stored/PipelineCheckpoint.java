package dev.weir.systemtests.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.systemtests.ProbeSink;
import dev.weir.systemtests.Topics;
import java.util.Map;

/** The commit of a pipeline that one key held back, whose metadata says what was written beyond it. */
final class PipelineCheckpoint implements Content {
    private static final int RECORDS = 30;
    private static final int KEYS = 10;
    private static final int STUCK = 5;
    private static final String CONFIG = """
            input: {kafka_franz: {topics: [%1$s-jobs], consumer_group: %1$s-workers, commit_period: 100ms}}
            output: {probe: {}}
            shutdown_timeout: 400ms
            """;

    @Override
    public void write(Node node, String name) throws Exception {
        node.clients.createTopic(name + "-jobs", 1, Map.of());
        Topics.writeNumbered(node.clients, name + "-jobs", 1, KEYS, RECORDS);
        var sink = new ProbeSink();
        sink.refuses = message -> ProbeSink.numberIn(message) == STUCK;
        Pipeline pipeline = start(node, name, sink);
        try (pipeline) {
            sink.awaitCount(RECORDS - RECORDS / KEYS);
        }
    }

    @Override
    public void check(Node node, String name) throws Exception {
        var sink = new ProbeSink();
        Pipeline pipeline = start(node, name, sink);
        try (pipeline) {
            Node.soon().until(() -> Topics.committed(node.clients, name + "-workers") == RECORDS);
        }
        assertThat(sink.written).map(ProbeSink::numberIn).containsExactly(5, 15, 25);
    }

    private static Pipeline start(Node node, String name, ProbeSink sink) {
        return PipelineConfig.fromText(CONFIG.formatted(name))
                .component(sink.component())
                .defaultBrokers(node.process.bootstrapServers())
                .load()
                .start();
    }
}
