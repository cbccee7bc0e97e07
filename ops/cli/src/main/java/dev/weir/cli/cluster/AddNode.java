package dev.weir.cli.cluster;

import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Terminal;
import dev.weir.nodesettings.ClusterChanges;
import dev.weir.nodesettings.PeerAddress;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "add",
        description = {
            "Add a node, and wait until its share of the lanes has moved to it.",
            "Start the node, before or after, with an empty data directory and with --peers naming it and the others."
        },
        footer = {"  weir cluster add 4@10.0.0.4:9093", "  weir cluster add 2@10.0.0.2:9093 --replace"})
final class AddNode extends ClusterCommand {
    @Parameters(paramLabel = "ID@HOST:PORT", description = "The node, and where its peers reach it.")
    String node = "";

    @Option(
            names = "--replace",
            description =
                    "The node takes the place of a member of that id whose disk is lost. Partitions that had no other replica begin again, empty.")
    boolean replace;

    @Option(names = "--also-lost", paramLabel = "ID", split = ",", description = ALSO_LOST)
    List<Integer> alsoLost = new ArrayList<>();

    @Option(names = "--no-wait", description = "Return at once. The cluster goes on by itself.")
    boolean noWait;

    AddNode(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        PeerAddress peer;
        try {
            peer = PeerAddress.parse(node);
        } catch (IllegalArgumentException e) {
            throw CommandFailure.usage(String.valueOf(e.getMessage()));
        }
        if (!replace && !alsoLost.isEmpty()) {
            throw CommandFailure.usage("--also-lost needs --replace");
        }
        weir(cluster).change(replace ? ClusterChanges.REPLACE : ClusterChanges.ADD, withOthersLost(peer, alsoLost));
        print(printout(await(cluster, status -> noWait || (status.hasNode(peer.id()) && status.isHealthy()))));
    }
}
