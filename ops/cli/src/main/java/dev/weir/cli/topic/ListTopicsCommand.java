package dev.weir.cli.topic;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import picocli.CommandLine.Command;

@Command(
        name = "list",
        description = "List topics.",
        footer = {"  weir topic list", "  weir topic list --format json"})
final class ListTopicsCommand extends ClientCommand {
    ListTopicsCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        Set<String> names = ClusterClients.await(cluster.admin().listTopics().names());
        var descriptions = new TreeMap<>(cluster.admin().describeTopics(names).topicNameValues());
        TableOutput table = new TableOutput("topic", "partitions", "replicas");
        descriptions.forEach((name, description) -> {
            try {
                List<TopicPartitionInfo> partitions =
                        ClusterClients.await(description).partitions();
                table.row(name, partitions.size(), partitions.get(0).replicas().size());
            } catch (UnknownTopicOrPartitionException e) {
                // Deleted since it was listed.
            }
        });
        print(table);
    }
}
