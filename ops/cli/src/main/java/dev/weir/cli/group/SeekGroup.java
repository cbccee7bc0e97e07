package dev.weir.cli.group;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.client.OffsetRange;
import dev.weir.cli.client.PartitionChoice;
import dev.weir.cli.client.PositionOption;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "seek",
        description = "Move a group's committed offsets. Stop its members first.",
        footer = {
            "  weir group seek billing --to start",
            "  weir group seek billing --to 2h --topic orders --dry-run",
            "  weir group seek billing --to 5000 --topic orders --partitions 3"
        })
final class SeekGroup extends ClientCommand {
    @Parameters(paramLabel = "GROUP", description = "The group.")
    String group = "";

    @Option(
            names = "--to",
            required = true,
            paramLabel = "POSITION",
            description = "Where to move: " + PositionOption.FORMS + ".")
    String to = "";

    @Option(
            names = "--topic",
            paramLabel = "NAME",
            description = "A topic; may be repeated (default: those with commits).")
    SortedSet<String> topics = new TreeSet<>();

    @Mixin
    PartitionChoice partitions = new PartitionChoice();

    @Option(names = "--dry-run", description = "Show the new offsets, and commit nothing.")
    boolean dryRun;

    SeekGroup(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        PositionOption position = PositionOption.parse("--to", to, Instant.now());
        Map<TopicPartition, Long> commits = GroupAdmin.commits(cluster, group);
        List<TopicPartition> chosen = chosenTopics(commits.keySet()).stream()
                .flatMap(topic -> partitions.of(cluster.describe(topic)).stream())
                .toList();
        Map<TopicPartition, Long> targets =
                position.resolve(cluster, OffsetRange.of(cluster, chosen, IsolationLevel.READ_UNCOMMITTED));
        if (dryRun) {
            terminal.note("Dry run: nothing was committed.");
        } else {
            commit(cluster, targets);
        }
        TableOutput table = new TableOutput("topic", "partition", "old_offset", "new_offset");
        chosen.forEach(partition ->
                table.row(partition.topic(), partition.partition(), commits.get(partition), targets.get(partition)));
        print(table);
    }

    private List<String> chosenTopics(Set<TopicPartition> committed) {
        if (!topics.isEmpty()) {
            return List.copyOf(topics);
        }
        if (committed.isEmpty()) {
            throw CommandFailure.of("Group '" + group + "' has no commits; name what it should read with --topic");
        }
        return committed.stream().map(TopicPartition::topic).distinct().toList();
    }

    private void commit(ClusterClients cluster, Map<TopicPartition, Long> targets) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        targets.forEach((partition, offset) -> offsets.put(partition, new OffsetAndMetadata(offset)));
        try {
            ClusterClients.await(
                    cluster.admin().alterConsumerGroupOffsets(group, offsets).all());
        } catch (UnknownMemberIdException e) {
            // That is how a broker refuses a commit from outside a group that has members.
            throw CommandFailure.of("Group '" + group + "' has members; stop them first");
        }
    }
}
