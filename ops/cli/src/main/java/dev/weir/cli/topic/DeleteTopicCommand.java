package dev.weir.cli.topic;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.client.DeletionReport;
import dev.weir.cli.terminal.Terminal;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.KafkaFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "delete",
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
        names.forEach(cluster::describe);
        Map<String, KafkaFuture<Void>> results =
                cluster.admin().deleteTopics(names).topicNameValues();
        DeletionReport.report("topic", results, cluster::explain, this::print);
    }
}
