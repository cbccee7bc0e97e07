package dev.weir.cli.cluster;

import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.Terminal;
import dev.weir.nodesettings.ClusterResource;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "cluster",
        description = "Inspect a cluster, change its settings, add and remove its nodes, and recover it.",
        synopsisSubcommandLabel = "COMMAND")
public final class ClusterCommands {
    private ClusterCommands() {}

    /** Starts the moves that give a topic this many replicas. */
    public static void changeReplicationFactor(ClusterClients cluster, String topic, int factor) {
        ClusterCommand.sendToController(cluster, ClusterResource.REPLICAS, topic + " " + factor);
    }

    public static CommandLine tree(Terminal terminal) {
        return new CommandLine(new ClusterCommands())
                .addSubcommand(new ShowStatus(terminal))
                .addSubcommand(ConfigCommands.tree(terminal))
                .addSubcommand(new AddNode(terminal))
                .addSubcommand(new RemoveNode(terminal))
                .addSubcommand(new Rebalance(terminal))
                .addSubcommand(new RecoverCluster(terminal));
    }
}
