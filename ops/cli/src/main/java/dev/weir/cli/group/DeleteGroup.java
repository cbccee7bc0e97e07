package dev.weir.cli.group;

import dev.weir.admin.ClusterSession;
import dev.weir.admin.plan.GroupDeletion;
import dev.weir.admin.plan.IdleGroup;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.client.DeletionReport;
import dev.weir.cli.terminal.Terminal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.acl.AclOperation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "delete",
        aliases = "rm",
        description = "Delete groups that have no members, and their offsets.",
        footer = "  weir group delete billing")
final class DeleteGroup extends ClientCommand {
    @Parameters(paramLabel = "GROUP", arity = "1..*", description = "The groups.")
    Set<String> groups = new LinkedHashSet<>();

    DeleteGroup(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        ClusterSession session = cluster.session();
        var report = new DeletionReport("group", cluster);
        // All are looked at first, so that they are watched for commits during the same time.
        List<IdleGroup> idle = groups.stream()
                .sorted()
                .flatMap(name -> report.attempt(name, () -> IdleGroup.of(session, name, AclOperation.DELETE)).stream())
                .toList();
        idle.forEach(group -> report.delete(
                group.name(), () -> GroupDeletion.plan(session, group).apply(session)));
        report.finish(this::print);
    }
}
