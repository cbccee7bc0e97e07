package dev.weir.cli.cluster;

import static java.util.Objects.requireNonNull;

import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.DetailsOutput;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import dev.weir.nodesettings.ClusterResource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.errors.InvalidRequestException;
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
        // This says clearly when the broker is no node of a cluster.
        ClusterStatus.of(cluster);
        Collection<Map<String, String>> moves = plan(cluster);
        TableOutput rows = new TableOutput("topic", "partition", "from", "to", "size_bytes", "bytes_per_second");
        moves.forEach(move -> rows.row(
                move.get("topic"),
                Integer.valueOf(move.get("partition")),
                ClusterStatus.numbers(move, "from"),
                ClusterStatus.numbers(move, "to"),
                Long.valueOf(move.get("size_bytes")),
                Long.valueOf(move.get("bytes_per_second"))));
        print(new DetailsOutput().fact("partitions_to_move", moves.size()).table("moves", rows));
        if (!dryRun && !moves.isEmpty()) {
            sendToController(cluster, ClusterResource.REBALANCE, "");
            await(cluster, status -> noWait || status.isHealthy());
        }
    }

    private static Collection<Map<String, String>> plan(ClusterClients cluster) {
        try {
            Config plan = requireNonNull(ClusterClients.await(cluster.admin()
                            .describeConfigs(List.of(ClusterResource.REBALANCE_PLAN))
                            .all())
                    .get(ClusterResource.REBALANCE_PLAN));
            return ClusterStatus.numbered(
                            plan.entries().stream().collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value)),
                            ClusterResource.MOVE)
                    .values();
        } catch (InvalidRequestException e) {
            throw CommandFailure.of("The cluster cannot plan now: " + e.getMessage());
        }
    }
}
