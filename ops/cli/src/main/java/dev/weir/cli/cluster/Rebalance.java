package dev.weir.cli.cluster;

import dev.weir.channel.ChannelCall;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.DetailsOutput;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import dev.weir.nodesettings.ClusterChanges;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "rebalance",
        description = {
            "Move partitions so that each topic, and then the load, is spread evenly over racks, nodes and shards.",
            "It also moves partitions that were assigned by hand. Each node copies at raft_copy_bytes_per_second."
        },
        footer = {"  weir cluster rebalance --dry-run", "  weir cluster rebalance"})
final class Rebalance extends ClusterCommand {
    @Option(names = "--dry-run", description = "Show the moves, and make none.")
    boolean dryRun;

    @Option(names = "--no-wait", description = "Return at once. The cluster goes on by itself.")
    boolean noWait;

    Rebalance(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        List<ChannelCall.PartitionMove> moves = weir(cluster).planRebalance();
        TableOutput rows = new TableOutput("topic", "partition", "from", "to", "size_bytes", "bytes_per_second");
        moves.forEach(move -> rows.row(
                move.topic(), move.partition(), move.from(), move.to(), move.sizeBytes(), move.bytesPerSecond()));
        print(new DetailsOutput().fact("partitions_to_move", moves.size()).table("moves", rows));
        if (!dryRun && !moves.isEmpty()) {
            weir(cluster).change(ClusterChanges.REBALANCE, "");
            await(cluster, status -> noWait || status.isHealthy());
        }
    }
}
