package dev.weir.cli.cluster;

import dev.weir.channel.RecoveryPreview;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Confirmation;
import dev.weir.cli.terminal.DetailsOutput;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import dev.weir.nodesettings.ClusterChanges;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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

    @Mixin
    Confirmation confirmation = new Confirmation();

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
        if (!dryRun) {
            confirmation.requireSomeoneToAsk(terminal);
        }

        RecoveryChannel node = dataDir == null
                ? new RecoveryChannel.ByBroker(cluster)
                : new RecoveryChannel.ByDirectory(dataDir, cluster.timeout());
        RecoveryPreview plan = node.plan(lost);
        show(plan);
        if (plan.lanes().isEmpty()) {
            terminal.note("There is nothing to recover."
                    + (lost.isEmpty()
                            ? ""
                            : " To give up a node, use 'weir cluster remove --lost' or 'weir cluster add --replace'."));
        } else if (dryRun) {
            terminal.note("Dry run: nothing was changed.");
        } else {
            confirmation.ask(terminal, List.of(), "Recover these lanes, and give up for good what their copies lack?");
            node.carryOut(lost, plan);
            if (dataDir == null) {
                await(cluster, status -> plan.lanes().stream().allMatch(row -> status.hasLeader(row.lane())));
            }
            terminal.note("Recovered."
                    + (lost.isEmpty()
                            ? ""
                            : " Lanes are short of replicas until you start the lost nodes with empty directories."));
        }
    }

    private void show(RecoveryPreview plan) {
        TableOutput lanes = new TableOutput("lane", "role", "from_node", "last_write", "fate");
        plan.lanes().forEach(row -> lanes.row(row.lane(), row.role(), row.fromNode(), row.lastWrite(), row.fate()));
        TableOutput topics = new TableOutput("topic", "partitions", "fate");
        plan.topics().forEach(row -> topics.row(row.topic(), row.partitions(), row.fate()));
        print(new DetailsOutput()
                .fact("lanes_to_recover", plan.lanes().size())
                .table("lanes", lanes)
                .table("topics", topics));
        plan.notes().forEach(terminal::note);
    }

    private void beginEmpty(ClusterClients cluster, int id) {
        if (dryRun || dataDir != null || !lost.isEmpty()) {
            throw CommandFailure.usage(
                    "--dry-run, --lost and --data-dir are for the whole cluster, so leave the lane out");
        }
        weir(cluster).change(ClusterChanges.RECOVER, Integer.toString(id));
        print(printout(await(
                cluster,
                status -> status.problems().stream().noneMatch(problem -> problem.startsWith("lane " + id + ":")))));
    }
}
