package dev.weir.cli.topic;

import dev.weir.admin.TopicAdmin;
import dev.weir.admin.position.PartitionOffsets;
import dev.weir.channel.ChannelCall;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.DetailsOutput;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "describe",
        description = "Show a topic's partitions, offsets and settings.",
        footer = {"  weir topic describe orders", "  weir topic describe orders --format json"})
final class DescribeTopicCommand extends ClientCommand {

    @Parameters(paramLabel = "NAME", description = "The topic.")
    String name = "";

    DescribeTopicCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        TopicDescription topic = cluster.topics().describe(name);
        Config config = cluster.topics().settings(name);
        DetailsOutput report = new DetailsOutput()
                .fact("topic", name)
                .fact("id", topic.topicId().toString())
                .table("partitions", partitions(cluster, topic));
        var sizes =
                isTiered(config) ? cluster.topics().tierSizes(topic).values() : List.<ChannelCall.PartitionSizes>of();
        print((sizes.isEmpty() ? report : report.table("tiers", tiers(cluster, sizes)))
                .table("configs", configs(config)));
    }

    private TableOutput partitions(ClusterClients cluster, TopicDescription topic) {
        // A partition with no leader cannot tell its offsets, and that is when its row is wanted most.
        Map<Integer, PartitionOffsets> spans = new HashMap<>();
        PartitionOffsets.of(cluster.session(), TopicAdmin.ledOf(topic), IsolationLevel.READ_UNCOMMITTED)
                .forEach(span -> spans.put(span.partition().partition(), span));

        TableOutput table = new TableOutput("partition", "leader", "replicas", "in_sync", "start_offset", "end_offset");
        for (TopicPartitionInfo info : topic.partitions()) {
            PartitionOffsets span = spans.get(info.partition());
            table.row(
                    info.partition(),
                    TopicAdmin.hasLeader(info) ? info.leader().id() : null,
                    info.replicas().stream().map(Node::id).toList(),
                    info.isr().stream().map(Node::id).toList(),
                    span == null ? null : span.start(),
                    span == null ? null : span.end());
        }
        return table;
    }

    private static boolean isTiered(Config config) {
        ConfigEntry enabled = config.get("remote.storage.enable");
        return enabled != null && "true".equals(enabled.value());
    }

    private TableOutput tiers(ClusterClients cluster, Collection<ChannelCall.PartitionSizes> sizes) {
        Map<TopicPartition, Long> localStarts = PartitionOffsets.lookUp(
                cluster.session(),
                sizes.stream()
                        .map(each -> new TopicPartition(name, each.partition()))
                        .toList(),
                OffsetSpec.earliestLocal(),
                IsolationLevel.READ_UNCOMMITTED);
        TableOutput table = new TableOutput(
                "partition", "local_start_offset", "local_bytes", "remote_bytes", "upload_backlog_bytes");
        sizes.forEach(each -> table.row(
                each.partition(),
                localStarts.get(new TopicPartition(name, each.partition())),
                each.localBytes(),
                each.remoteBytes(),
                each.uploadBacklogBytes()));
        return table;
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
