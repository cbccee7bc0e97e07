package dev.weir.cli.cluster;

import static java.util.Objects.requireNonNull;

import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.DetailsOutput;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import dev.weir.nodesettings.ClusterResource;
import dev.weir.nodesettings.RecoveryOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "recover",
        description = {
            "Bring back the lanes whose majority is gone for good, each from its best surviving copy.",
            "It shows what may be lost, and asks. Every node that is not lost must be running."
        },
        footer = {
            "  weir cluster recover --lost 2,3 --dry-run",
            "  weir cluster recover --lost 2,3 --data-dir /var/lib/weir",
            "  weir cluster recover 8"
        })
final class RecoverCluster extends ClusterCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "LANE",
            description =
                    "Only begin this lane again, empty, without asking. It must be a lane of one replica that 'weir cluster status' shows as lost.")
    @Nullable
    Integer lane;

    @Option(
            names = "--lost",
            paramLabel = "ID",
            split = ",",
            description = "The nodes that will not come back with their data.")
    List<Integer> lost = new ArrayList<>();

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description =
                    "Ask the node that runs on this directory, in place of a broker. A node that was restarted without a majority serves no clients.")
    @Nullable
    Path dataDir;

    @Option(names = "--dry-run", description = "Show what may be lost, and change nothing.")
    boolean dryRun;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask first.")
    boolean yes;

    RecoverCluster(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        if (lane != null) {
            beginEmpty(cluster, lane);
            return;
        }
        if (lost.stream().anyMatch(id -> id < 1)) {
            throw CommandFailure.usage("--lost takes node ids, which begin at 1");
        }
        if (!dryRun && !yes && !terminal.interactive().getAsBoolean()) {
            throw CommandFailure.usage(
                    "There is no terminal to ask on; give --yes to recover, or --dry-run to see what may be lost");
        }
        RecoveryChannel node = dataDir == null
                ? new RecoveryChannel.ByBroker(cluster)
                : new RecoveryChannel.ByDirectory(dataDir, cluster.timeout());
        Map<String, String> plan = node.plan(new RecoveryOrder(Set.copyOf(lost), ""));
        Set<Integer> lanes = show(plan);
        if (lanes.isEmpty()) {
            terminal.note("There is nothing to recover."
                    + (lost.isEmpty()
                            ? ""
                            : " To give up a node, use 'weir cluster remove --lost' or 'weir cluster add --replace'."));
        } else if (dryRun) {
            terminal.note("Dry run: nothing was changed.");
        } else if (!yes && !terminal.confirm("Recover these lanes, and give up for good what their copies lack?")) {
            throw CommandFailure.of("Nothing was changed");
        } else {
            node.carryOut(new RecoveryOrder(Set.copyOf(lost), requireNonNull(plan.get(RecoveryOrder.PLAN))));
            if (dataDir == null) {
                await(cluster, status -> lanes.stream().allMatch(status::hasLeader));
            }
            terminal.note("Recovered."
                    + (lost.isEmpty()
                            ? ""
                            : " Lanes are short of replicas until you start the lost nodes with empty directories."));
        }
    }

    /** Returns the lanes that the plan recovers. */
    private Set<Integer> show(Map<String, String> plan) {
        SortedMap<Integer, Map<String, String>> lanes = ClusterStatus.numbered(plan, ClusterResource.LANE);
        TableOutput laneRows = new TableOutput("lane", "role", "from_node", "last_write", "fate");
        lanes.forEach((id, row) -> laneRows.row(
                id,
                row.get("role"),
                ClusterStatus.number(row, "node"),
                ClusterStatus.text(row, "last_write"),
                row.get("fate")));
        TableOutput topicRows = new TableOutput("topic", "partitions", "fate");
        ClusterStatus.numbered(plan, RecoveryOrder.TOPIC)
                .values()
                .forEach(row -> topicRows.row(row.get("name"), row.get("partitions"), row.get("fate")));
        print(new DetailsOutput()
                .fact("lanes_to_recover", lanes.size())
                .table("lanes", laneRows)
                .table("topics", topicRows));
        ClusterStatus.numbered(plan, RecoveryOrder.NOTE)
                .values()
                .forEach(note -> note.values().forEach(terminal::note));
        return lanes.keySet();
    }

    private void beginEmpty(ClusterClients cluster, int id) {
        if (dryRun || dataDir != null || !lost.isEmpty()) {
            throw CommandFailure.usage(
                    "--dry-run, --lost and --data-dir are for the whole cluster, so leave the lane out");
        }
        sendToController(cluster, ClusterResource.RECOVER, id);
        print(await(
                        cluster,
                        status ->
                                status.problems().stream().noneMatch(problem -> problem.startsWith("lane " + id + ":")))
                .printout());
    }
}
