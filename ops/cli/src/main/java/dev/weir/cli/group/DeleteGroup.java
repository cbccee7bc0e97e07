package dev.weir.cli.group;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.client.DeletionReport;
import dev.weir.cli.terminal.Terminal;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "delete",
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
        Map<String, KafkaFuture<Void>> results =
                cluster.admin().deleteConsumerGroups(groups).deletedGroups();
        DeletionReport.report("group", results, e -> explain(cluster, e), this::print);
    }

    private static String explain(ClusterClients cluster, KafkaException e) {
        if (e instanceof GroupNotEmptyException) {
            return "it has members; stop them first";
        }
        return e instanceof GroupIdNotFoundException ? "it does not exist" : cluster.explain(e);
    }
}
