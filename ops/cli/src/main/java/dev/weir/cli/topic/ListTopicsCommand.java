package dev.weir.cli.topic;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import picocli.CommandLine.Command;

@Command(
        name = "list",
        aliases = "ls",
        description = "List topics.",
        footer = {"  weir topic list", "  weir topic list --format json"})
final class ListTopicsCommand extends ClientCommand {
    ListTopicsCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        TableOutput table = new TableOutput("topic", "partitions", "replicas");
        cluster.topics()
                .describeAll(false)
                .forEach(topic -> table.row(
                        topic.name(),
                        topic.partitions().size(),
                        topic.partitions().get(0).replicas().size()));
        print(table);
    }
}
