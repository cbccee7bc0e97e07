package dev.weir.cli.cluster;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "config",
        description = "Show the nodes' settings, and change them while they run.",
        synopsisSubcommandLabel = "COMMAND")
final class ConfigCommands {
    private ConfigCommands() {}

    static CommandLine tree(Terminal terminal) {
        return new CommandLine(new ConfigCommands())
                .addSubcommand(new ListSettings(terminal))
                .addSubcommand(new GetSettings(terminal))
                .addSubcommand(new SetSettings(terminal))
                .addSubcommand(new UnsetSettings(terminal));
    }

    private abstract static class ConfigCommand extends ClientCommand {
        @Option(
                names = "--node",
                paramLabel = "ID",
                description = "Only this node. A value that is set for a node wins over the cluster's.")
        @Nullable
        Integer node;

        ConfigCommand(Terminal terminal) {
            super(terminal);
        }

        /** Shows the settings afterwards, so that a node whose own value wins is seen. */
        final void changeAndShow(ClusterClients cluster, Collection<String> names, List<AlterConfigOp> changes) {
            Set<String> shown = NodeConfigs.ownNamesOf(names);
            NodeConfigs configs = new NodeConfigs(cluster, node);
            if (!changes.isEmpty()) {
                configs.alter(changes);
            }
            print(configs.table(entry -> shown.contains(entry.name())));
        }
    }

    @Command(
            name = "list",
            aliases = "ls",
            description = "Show the settings that are not at their defaults.",
            footer = "  weir cluster config list --all")
    private static final class ListSettings extends ConfigCommand {
        @Option(names = "--all", description = "Show every setting.")
        boolean all;

        ListSettings(Terminal terminal) {
            super(terminal);
        }

        @Override
        protected void run(ClusterClients cluster) {
            print(new NodeConfigs(cluster, node).table(entry -> all || !entry.isDefault()));
        }
    }

    @Command(
            name = "get",
            description = "Show some settings, and where their values come from.",
            footer = "  weir cluster config get log_retention_ms")
    private static final class GetSettings extends ConfigCommand {
        @Parameters(paramLabel = "KEY", arity = "1..*", description = "A setting, by Weir's name or by Kafka's.")
        List<String> names = new ArrayList<>();

        GetSettings(Terminal terminal) {
            super(terminal);
        }

        @Override
        protected void run(ClusterClients cluster) {
            changeAndShow(cluster, names, List.of());
        }
    }

    @Command(
            name = "set",
            description = "Change dynamic settings. They outlast restarts, and win over what a node is started with.",
            footer = {
                "  weir cluster config set log_retention_ms=86400000",
                "  weir cluster config set log_level=debug --node 2"
            })
    private static final class SetSettings extends ConfigCommand {
        @Parameters(paramLabel = "KEY=VALUE", arity = "1..*", description = "A setting, by Weir's name or by Kafka's.")
        Map<String, String> values = new LinkedHashMap<>();

        SetSettings(Terminal terminal) {
            super(terminal);
        }

        @Override
        protected void run(ClusterClients cluster) {
            changeAndShow(
                    cluster,
                    values.keySet(),
                    values.entrySet().stream()
                            .map(value -> new AlterConfigOp(
                                    new ConfigEntry(value.getKey(), value.getValue()), AlterConfigOp.OpType.SET))
                            .toList());
        }
    }

    @Command(
            name = "unset",
            description = "Remove values that were set, so that the next source applies again.",
            footer = "  weir cluster config unset log_level --node 2")
    private static final class UnsetSettings extends ConfigCommand {
        @Parameters(paramLabel = "KEY", arity = "1..*", description = "A setting, by Weir's name or by Kafka's.")
        List<String> names = new ArrayList<>();

        UnsetSettings(Terminal terminal) {
            super(terminal);
        }

        @Override
        protected void run(ClusterClients cluster) {
            changeAndShow(
                    cluster,
                    names,
                    names.stream()
                            .map(name -> new AlterConfigOp(new ConfigEntry(name, null), AlterConfigOp.OpType.DELETE))
                            .toList());
        }
    }
}
