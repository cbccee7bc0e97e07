package dev.weir.cli.client;

import dev.weir.cli.terminal.CommandFailure;
import java.util.List;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --partitions} option. */
public final class PartitionChoice {
    @Option(
            names = "--partitions",
            split = ",",
            paramLabel = "N",
            description = "Only these partitions, separated by commas (default: all).")
    @Nullable
    List<Integer> numbers;

    public boolean isGiven() {
        return numbers != null;
    }

    /** The chosen partitions of the topic, in order. */
    public List<TopicPartition> of(TopicDescription topic) {
        if (numbers == null) {
            return all(topic);
        }
        if (numbers.isEmpty()) {
            throw CommandFailure.usage("--partitions names no partition");
        }
        numbers.forEach(
                number -> requireExists(topic.name(), number, topic.partitions().size()));
        return numbers.stream()
                .distinct()
                .sorted()
                .map(number -> new TopicPartition(topic.name(), number))
                .toList();
    }

    public static List<TopicPartition> all(TopicDescription topic) {
        return topic.partitions().stream()
                .map(info -> new TopicPartition(topic.name(), info.partition()))
                .toList();
    }

    public static void requireExists(String topic, int partition, int partitionCount) {
        if (partition < 0 || partition >= partitionCount) {
            throw CommandFailure.of("Topic '%s' has no partition %d; its partitions are 0 to %d"
                    .formatted(topic, partition, partitionCount - 1));
        }
    }
}
