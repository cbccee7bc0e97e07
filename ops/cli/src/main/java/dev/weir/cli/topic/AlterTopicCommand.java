package dev.weir.cli.topic;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.cluster.ClusterCommands;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.DetailsOutput;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreatePartitionsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.UnsupportedVersionException;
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
        List<AlterConfigOp> changes = configChanges();
        if (partitions == null && replicas == null && changes.isEmpty()) {
            throw CommandFailure.usage("Nothing to change; give --partitions, --replicas, --config or --unset");
        }
        int partitionCount = cluster.describe(name).partitions().size();
        // Partitions cannot be taken away again, so they are tried first and added last.
        if (partitions != null) {
            growTo(cluster, partitions, new CreatePartitionsOptions().validateOnly(true));
        }
        if (!changes.isEmpty()) {
            apply(cluster, changes);
        }
        if (partitions != null) {
            growTo(cluster, partitions, new CreatePartitionsOptions());
            partitionCount = partitions;
        }
        if (replicas != null) {
            ClusterCommands.changeReplicationFactor(cluster, name, replicas);
            if (replicas % 2 == 0) {
                terminal.note(
                        "An even number of replicas is rounded up where there are nodes enough, since a write needs a majority");
            }
            terminal.note("The partitions are moving. 'weir cluster status --wait-healthy' waits for them");
        }
        TableOutput changed = new TableOutput("key", "value");
        changes.forEach(change ->
                changed.row(change.configEntry().name(), change.configEntry().value()));
        print(new DetailsOutput()
                .fact("topic", name)
                .fact("partitions", partitionCount)
                .table("configs", changed));
    }

    private List<AlterConfigOp> configChanges() {
        List<AlterConfigOp> changes = new ArrayList<>();
        configs.forEach(
                (key, value) -> changes.add(new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET)));
        unset.forEach(key -> changes.add(new AlterConfigOp(new ConfigEntry(key, null), AlterConfigOp.OpType.DELETE)));
        return changes;
    }

    private void growTo(ClusterClients cluster, int total, CreatePartitionsOptions options) {
        ClusterClients.await(cluster.admin()
                .createPartitions(Map.of(name, NewPartitions.increaseTo(total)), options)
                .all());
    }

    private void apply(ClusterClients cluster, List<AlterConfigOp> changes) {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, name);
        try {
            ClusterClients.await(cluster.admin()
                    .incrementalAlterConfigs(Map.of(resource, changes))
                    .all());
        } catch (UnsupportedVersionException e) {
            throw CommandFailure.of("This broker does not serve IncrementalAlterConfigs. Nothing was changed");
        }
    }
}
