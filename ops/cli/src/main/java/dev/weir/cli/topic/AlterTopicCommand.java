package dev.weir.cli.topic;

import static java.util.Objects.requireNonNullElse;

import dev.weir.admin.WeirClusterAdmin;
import dev.weir.admin.plan.TopicAlteration;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.DetailsOutput;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import dev.weir.nodesettings.ClusterChanges;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "alter",
        description = "Add partitions to a topic, or change its settings or its number of replicas.",
        footer = {
            "  weir topic alter orders -p 24",
            "  weir topic alter orders -r 3",
            "  weir topic alter orders -c retention.ms=3600000 --unset retention.bytes"
        })
final class AlterTopicCommand extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "The topic.")
    String name = "";

    @Option(
            names = {"-p", "--partitions"},
            paramLabel = "N",
            description = "The new total. Keys may move to other partitions.")
    @Nullable
    Integer partitions;

    @Option(
            names = {"-r", "--replicas"},
            paramLabel = "N",
            description =
                    "The new replication factor, in a Weir cluster. An even one is rounded up where there are nodes enough. The partitions move in the background.")
    @Nullable
    Integer replicas;

    @Option(
            names = {"-c", "--config"},
            paramLabel = "KEY=VALUE",
            description = "A setting to change; may be repeated.")
    Map<String, String> configs = new LinkedHashMap<>();

    @Option(names = "--unset", paramLabel = "KEY", description = "A setting to return to its default; may be repeated.")
    List<String> unset = new ArrayList<>();

    AlterTopicCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {

        if (partitions == null && replicas == null && configs.isEmpty() && unset.isEmpty()) {
            throw CommandFailure.usage("Nothing to change; give --partitions, --replicas, --config or --unset");
        }
        TopicAlteration change = TopicAlteration.plan(cluster.session(), name, configs, unset, partitions);
        var weir = new WeirClusterAdmin(cluster.session());
        if (replicas != null) {
            // Any other broker is refused before anything has changed.
            weir.state();
        }
        change.apply(cluster.session());
        if (replicas != null) {
            weir.change(ClusterChanges.REPLICAS, name + " " + replicas);
            if (replicas % 2 == 0) {
                terminal.note(
                        "An even number of replicas is rounded up where there are nodes enough, since a write needs a majority");
            }
            terminal.note("The partitions are moving. 'weir cluster status --wait-healthy' waits for them");
        }
        TableOutput changed = new TableOutput("key", "value");
        change.edits().forEach(edit -> changed.row(edit.name(), edit.after()));
        print(new DetailsOutput()
                .fact("topic", name)
                .fact(
                        "partitions",
                        requireNonNullElse(
                                partitions, change.topic().partitions().size()))
                .table("configs", changed));
    }
}
