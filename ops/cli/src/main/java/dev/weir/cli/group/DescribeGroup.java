package dev.weir.cli.group;

import dev.weir.admin.GroupAdmin;
import dev.weir.admin.position.PartitionOffsets;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.DetailsOutput;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagRow;
import dev.weir.lag.LagScope;
import dev.weir.lag.LagSummary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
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
                .fact("type", TableOutput.word(description.type()))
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
        Map<TopicPartition, SortedSet<String>> owners = GroupAdmin.owners(description.members());
        Map<TopicPartition, OffsetAndMetadata> commits =
                new GroupAdmin(cluster.session()).commits(group, description.type());
        SortedSet<TopicPartition> partitions = new TreeSet<>(GroupAdmin.PARTITION_ORDER);
        partitions.addAll(commits.keySet());
        partitions.addAll(owners.keySet());
        Map<TopicPartition, Long> ends = ends(cluster, partitions);

        List<LagFigure> figures =
                description.type() == GroupType.SHARE ? List.copyOf(LagFigure.OF_A_SHARE_GROUP) : List.of();
        Map<TopicPartition, LagSummary> summaries = figures.isEmpty() ? Map.of() : summaries(cluster);
        List<String> columns =
                new ArrayList<>(List.of("topic", "partition", "committed_offset", "end_offset", "offset_lag"));
        figures.forEach(figure -> columns.add(figure.field()));
        columns.add("member");
        TableOutput table = new TableOutput(columns.toArray(String[]::new));
        for (TopicPartition partition : partitions) {
            OffsetAndMetadata commit = commits.get(partition);
            Long committed = commit == null ? null : commit.offset();
            Long end = ends.get(partition);
            Long lag = committed == null || end == null ? null : Math.max(0, end - committed);
            List<@Nullable Object> cells =
                    new ArrayList<>(Arrays.asList(partition.topic(), partition.partition(), committed, end, lag));
            for (LagFigure figure : figures) {
                LagSummary summary = summaries.get(partition);
                FigureValue amount = summary == null ? null : summary.get(figure);
                cells.add(amount == null ? null : (long) amount.value());
            }
            SortedSet<String> members = owners.get(partition);
            cells.add(members == null ? null : String.join(",", members));
            table.row(cells.toArray());
        }
        return table;
    }

    private Map<TopicPartition, LagSummary> summaries(ClusterClients cluster) {
        return new GroupAdmin(cluster.session())
                .lag(new LagScope(group, null)).rows().stream()
                        .collect(Collectors.toMap(
                                row -> new TopicPartition(row.topic(), row.partition()), LagRow::summary));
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
