package dev.weir.cli.topic;

import static java.util.Objects.requireNonNull;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.client.OffsetRange;
import dev.weir.cli.terminal.DetailsOutput;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.OffsetSpec;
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
final class DescribeTopicCommand extends ClientCommand {
    /** For these, Weir's ListOffsets gives the local, the remote and the not yet uploaded bytes. */
    private static final List<Long> SIZE_TIMESTAMPS = List.of(-1001L, -1002L, -1003L);

    @Parameters(paramLabel = "NAME", description = "The topic.")
    String name = "";

    DescribeTopicCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        TopicDescription topic = cluster.describe(name);
        Config config = configOf(cluster);
        DetailsOutput report = new DetailsOutput()
                .fact("topic", name)
                .fact("id", topic.topicId().toString())
                .table("partitions", partitions(cluster, topic));
        print((isTiered(config) ? report.table("tiers", tiers(cluster, topic)) : report)
                .table("configs", configs(config)));
    }

    private TableOutput partitions(ClusterClients cluster, TopicDescription topic) {
        Map<Integer, OffsetRange> spans = new HashMap<>();
        OffsetRange.of(cluster, ledOf(topic), IsolationLevel.READ_UNCOMMITTED)
                .forEach(span -> spans.put(span.partition().partition(), span));

        TableOutput table = new TableOutput("partition", "leader", "replicas", "in_sync", "start_offset", "end_offset");
        for (TopicPartitionInfo info : topic.partitions()) {
            OffsetRange span = spans.get(info.partition());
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

    /** A partition with no leader cannot tell its offsets, and that is when its row is wanted most. */
    private List<TopicPartition> ledOf(TopicDescription topic) {
        return topic.partitions().stream()
                .filter(DescribeTopicCommand::hasLeader)
                .map(info -> new TopicPartition(name, info.partition()))
                .toList();
    }

    /** Only Weir tells the sizes, and Kafka has no {@code write.caching}. */
    private static boolean isTiered(Config config) {
        ConfigEntry enabled = config.get("remote.storage.enable");
        return enabled != null && "true".equals(enabled.value()) && config.get("write.caching") != null;
    }

    private TableOutput tiers(ClusterClients cluster, TopicDescription topic) {
        List<TopicPartition> led = ledOf(topic);
        List<Map<TopicPartition, Long>> columns = Stream.concat(
                        Stream.of(OffsetSpec.earliestLocal()),
                        SIZE_TIMESTAMPS.stream().map(OffsetSpec::forTimestamp))
                .map(spec -> cluster.offsets(led, spec, IsolationLevel.READ_UNCOMMITTED))
                .toList();
        TableOutput table = new TableOutput(
                "partition", "local_start_offset", "local_bytes", "remote_bytes", "upload_backlog_bytes");
        led.forEach(partition -> table.row(
                partition.partition(),
                columns.get(0).get(partition),
                columns.get(1).get(partition),
                columns.get(2).get(partition),
                columns.get(3).get(partition)));
        return table;
    }

    private static boolean hasLeader(TopicPartitionInfo info) {
        return info.leader() != null && !info.leader().isEmpty();
    }

    private Config configOf(ClusterClients cluster) {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, name);
        return requireNonNull(ClusterClients.await(
                        cluster.admin().describeConfigs(List.of(resource)).all())
                .get(resource));
    }

    private static TableOutput configs(Config config) {
        TableOutput table = new TableOutput("key", "source", "value");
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
