package dev.weir.cli.cluster;

import dev.weir.cli.terminal.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "cluster",
        description = "Inspect a cluster, change its settings, add and remove its nodes, and recover it.",
        synopsisSubcommandLabel = "COMMAND")
public final class ClusterCommands {
    private ClusterCommands() {}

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
