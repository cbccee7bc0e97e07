package dev.weir.cli.group;

import dev.weir.admin.ClusterSession;
import dev.weir.admin.plan.GroupMove;
import dev.weir.admin.plan.IdleGroup;
import dev.weir.admin.position.LogPlace;
import dev.weir.admin.position.PartitionList;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.client.PartitionChoice;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import java.time.Instant;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.kafka.common.acl.AclOperation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "seek",
        description = "Move a group's committed offsets. Stop its members first.",
        footer = {
            "  weir group seek billing --to start",
            "  weir group seek billing --to 2h --topic orders --dry-run",
            "  weir group seek billing --to 5000 --topic orders --partitions 3"
        })
final class SeekGroup extends ClientCommand {
    @Parameters(paramLabel = "GROUP", description = "The group.")
    String group = "";

    @Option(
            names = "--to",
            required = true,
            paramLabel = "POSITION",
            description = "Where to move: " + LogPlace.FORMS + ".")
    String to = "";

    @Option(
            names = "--topic",
            paramLabel = "NAME",
            description = "A topic; may be repeated (default: those with commits).")
    SortedSet<String> topics = new TreeSet<>();

    @Mixin
    PartitionChoice partitions = new PartitionChoice();

    @Option(names = "--dry-run", description = "Show the new offsets, and commit nothing.")
    boolean dryRun;

    SeekGroup(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        LogPlace place = LogPlace.parse("--to", to, Instant.now());
        PartitionList chosen = partitions.list();
        ClusterSession session = cluster.session();
        GroupMove move =
                GroupMove.plan(session, IdleGroup.of(session, group, AclOperation.READ), topics, chosen, place);
        if (!dryRun) {
            move.apply(session);
        }
        TableOutput table = new TableOutput("topic", "partition", "old_offset", "new_offset");
        move.steps()
                .forEach(step -> table.row(
                        step.span().partition().topic(),
                        step.span().partition().partition(),
                        step.committed(),
                        step.target()));
        print(table);
        move.notes().forEach(terminal::note);
        if (dryRun) {
            terminal.note("Dry run: nothing was committed.");
        }
    }
}
