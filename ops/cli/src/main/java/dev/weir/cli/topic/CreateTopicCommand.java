package dev.weir.cli.topic;

import dev.weir.admin.TopicAdmin;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "create",
        description = "Create a topic.",
        footer = {"  weir topic create orders", "  weir topic create orders -p 12 -c retention.ms=86400000"})
final class CreateTopicCommand extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "The topic.")
    String name = "";

    @Option(
            names = {"-p", "--partitions"},
            paramLabel = "N",
            description = "Partitions (default: the broker's).")
    @Nullable
    Integer partitions;

    @Option(
            names = {"-r", "--replicas"},
            paramLabel = "N",
            description = "Copies of each partition (default: the broker's).")
    @Nullable
    Short replicas;

    @Option(
            names = {"-c", "--config"},
            paramLabel = "KEY=VALUE",
            description = "A topic setting; may be repeated.")
    Map<String, String> configs = new LinkedHashMap<>();

    CreateTopicCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        TopicAdmin.Created created =
                cluster.topics().create(name, Optional.ofNullable(partitions), Optional.ofNullable(replicas), configs);
        print(new TableOutput("topic", "partitions", "replicas").row(name, created.partitions(), created.replicas()));
    }
}
