package dev.weir.cli.topic;

import static java.util.Objects.requireNonNull;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.Cluster;
import dev.weir.cli.client.Span;
import dev.weir.cli.terminal.Report;
import dev.weir.cli.terminal.Table;
import dev.weir.cli.terminal.Terminal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "describe",
        description = "Show a topic's partitions, offsets and settings.",
        footer = {"  weir topic describe orders", "  weir topic describe orders --format json"})
final class DescribeTopic extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "The topic.")
    String name = "";

    DescribeTopic(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(Cluster cluster) {
        TopicDescription topic = cluster.describe(name);
        print(new Report()
                .fact("topic", name)
                .fact("id", topic.topicId().toString())
                .table("partitions", partitions(cluster, topic))
                .table("configs", configs(cluster)));
    }

    private Table partitions(Cluster cluster, TopicDescription topic) {
        // A partition with no leader cannot tell its offsets, and that is when its row is wanted most.
        List<TopicPartition> led = topic.partitions().stream()
                .filter(DescribeTopic::hasLeader)
                .map(info -> new TopicPartition(name, info.partition()))
                .toList();
        Map<Integer, Span> spans = new HashMap<>();
        Span.of(cluster, led, IsolationLevel.READ_UNCOMMITTED)
                .forEach(span -> spans.put(span.partition().partition(), span));

        Table table = new Table("partition", "leader", "replicas", "in_sync", "start_offset", "end_offset");
        for (TopicPartitionInfo info : topic.partitions()) {
            Span span = spans.get(info.partition());
            table.row(
                    info.partition(),
                    hasLeader(info) ? info.leader().id() : null,
                    info.replicas().stream().map(Node::id).toList(),
                    info.isr().stream().map(Node::id).toList(),
                    span == null ? null : span.start(),
                    span == null ? null : span.end());
        }
        return table;
    }

    private static boolean hasLeader(TopicPartitionInfo info) {
        return info.leader() != null && !info.leader().isEmpty();
    }

    private Table configs(Cluster cluster) {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, name);
        Config config = requireNonNull(
                Cluster.await(cluster.admin().describeConfigs(List.of(resource)).all())
                        .get(resource));
        Table table = new Table("key", "source", "value");
        config.entries().stream()
                .sorted(Comparator.comparing(ConfigEntry::name))
                .forEach(entry -> table.row(entry.name(), source(entry), entry.value()));
        return table;
    }

    private static String source(ConfigEntry entry) {
        return switch (entry.source()) {
            case DYNAMIC_TOPIC_CONFIG -> "topic";
            case DEFAULT_CONFIG -> "default";
            default -> "broker";
        };
    }
}
