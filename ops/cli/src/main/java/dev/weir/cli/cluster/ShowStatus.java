package dev.weir.cli.cluster;

import dev.weir.channel.ClusterState;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = "Show the nodes and lanes of a cluster.",
        footer = {"  weir cluster status", "  weir cluster status --wait-healthy --max-wait 600"})
final class ShowStatus extends ClusterCommand {
    @Option(
            names = "--wait-healthy",
            description =
                    "First wait until every node is up and every replica is in place and in sync, so that the next node may be restarted.")
    boolean waitHealthy;

    ShowStatus(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        print(printout(
                waitHealthy
                        ? await(cluster, ClusterState::isHealthy)
                        : weir(cluster).state()));
    }
}
