package dev.weir.cli.group;

import dev.weir.admin.GroupAdmin;
import dev.weir.admin.position.PartitionOffsets;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.DetailsOutput;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "describe",
        description = "Show a group's members and its committed offsets.",
        footer = {"  weir group describe billing", "  weir group describe billing --format json"})
final class DescribeGroup extends ClientCommand {
    @Parameters(paramLabel = "GROUP", description = "The group.")
    String group = "";

    DescribeGroup(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        ConsumerGroupDescription description = new GroupAdmin(cluster.session()).describe(group);
        print(new DetailsOutput()
                .fact("group", group)
                .fact("state", TableOutput.word(description.groupState()))
                .fact("assignor", description.partitionAssignor())
                .table("members", members(description))
                .table("offsets", offsets(cluster, description)));
    }

    private static TableOutput members(ConsumerGroupDescription description) {
        TableOutput table = new TableOutput("member", "instance", "client", "host", "partitions");
        description.members().stream()
                .sorted(Comparator.comparing(MemberDescription::consumerId))
                .forEach(member -> table.row(
                        member.consumerId(),
                        member.groupInstanceId().orElse(null),
                        member.clientId(),
                        member.host(),
                        member.assignment().topicPartitions().size()));
        return table;
    }

    private TableOutput offsets(ClusterClients cluster, ConsumerGroupDescription description) {
        Map<TopicPartition, String> owners = GroupAdmin.owners(description.members());
        Map<TopicPartition, OffsetAndMetadata> commits = new GroupAdmin(cluster.session()).commits(group);
        SortedSet<TopicPartition> partitions = new TreeSet<>(GroupAdmin.PARTITION_ORDER);
        partitions.addAll(commits.keySet());
        partitions.addAll(owners.keySet());
        Map<TopicPartition, Long> ends = ends(cluster, partitions);

        TableOutput table =
                new TableOutput("topic", "partition", "committed_offset", "end_offset", "offset_lag", "member");
        for (TopicPartition partition : partitions) {
            OffsetAndMetadata commit = commits.get(partition);
            Long committed = commit == null ? null : commit.offset();
            Long end = ends.get(partition);
            Long lag = committed == null || end == null ? null : Math.max(0, end - committed);
            table.row(partition.topic(), partition.partition(), committed, end, lag, owners.get(partition));
        }
        return table;
    }

    /** A member may still hold partitions of a deleted topic, and asking for those would wait out the timeout. */
    private static Map<TopicPartition, Long> ends(ClusterClients cluster, Set<TopicPartition> partitions) {
        Set<String> topics = cluster.topics().names(true);
        List<TopicPartition> existing = partitions.stream()
                .filter(partition -> topics.contains(partition.topic()))
                .toList();
        return PartitionOffsets.lookUp(
                cluster.session(), existing, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
    }
}
