package dev.weir.cli.cluster;

import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Terminal;
import dev.weir.nodesettings.ClusterChanges;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "remove",
        aliases = "rm",
        description = "Move a node's lanes to the others, and wait until it has left. It then stops by itself.",
        footer = "  weir cluster remove 4")
final class RemoveNode extends ClusterCommand {
    @Parameters(paramLabel = "ID", description = "The node.")
    int node;

    @Option(
            names = "--lost",
            description = "The node will not come back. Partitions that had no other replica begin again, empty.")
    boolean lost;

    @Option(names = "--also-lost", paramLabel = "ID", split = ",", description = ALSO_LOST)
    List<Integer> alsoLost = new ArrayList<>();

    @Option(names = "--no-wait", description = "Return at once. The cluster goes on by itself.")
    boolean noWait;

    RemoveNode(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        if (!lost && !alsoLost.isEmpty()) {
            throw CommandFailure.usage("--also-lost needs --lost");
        }
        weir(cluster).change(lost ? ClusterChanges.REMOVE_LOST : ClusterChanges.REMOVE, withOthersLost(node, alsoLost));
        print(printout(await(cluster, status -> noWait || !status.hasNode(node))));
    }
}
