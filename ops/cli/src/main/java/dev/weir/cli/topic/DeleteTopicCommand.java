package dev.weir.cli.topic;

import dev.weir.admin.ClusterSession;
import dev.weir.admin.plan.TopicDeletion;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.client.DeletionReport;
import dev.weir.cli.terminal.Terminal;
import java.util.LinkedHashSet;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "delete",
        aliases = "rm",
        description = "Delete topics and all their records.",
        footer = "  weir topic delete orders refunds")
final class DeleteTopicCommand extends ClientCommand {
    @Parameters(
            paramLabel = "NAME",
            arity = "1..*",
            description = "The topics. If one does not exist, none is deleted.")
    Set<String> names = new LinkedHashSet<>();

    DeleteTopicCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        names.forEach(cluster.topics()::describe);
        ClusterSession session = cluster.session();
        var report = new DeletionReport("topic", cluster);
        names.stream()
                .sorted()
                .forEach(name -> report.delete(
                        name, () -> TopicDeletion.plan(session, name).apply(session)));
        report.finish(this::print);
    }
}
