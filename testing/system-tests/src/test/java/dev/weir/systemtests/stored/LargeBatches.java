package dev.weir.systemtests.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.systemtests.Topics;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;

/** Batches that heavy traffic has left in shared files. */
final class LargeBatches implements Content {
    /** A journal that cannot be checkpointed takes only a few. */
    private static List<String> valuesOf(String name) {
        return IntStream.range(0, name.equals(CHECKPOINTED) ? 60 : 3)
                .mapToObj(number -> number + "x".repeat(100_000))
                .toList();
    }

    @Override
    public void write(Node node, String name) throws Exception {
        TopicPartition large =
                node.clients.createTopic(name + "-large", 1, Map.of()).get(0);
        Topics.write(node.clients, large, "none", valuesOf(name));
    }

    @Override
    public void check(Node node, String name) throws Exception {
        assertThat(Topics.read(node.clients, new TopicPartition(name + "-large", 0)))
                .isEqualTo(valuesOf(name));
    }
}
