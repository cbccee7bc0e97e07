package dev.weir.cli.cluster;

import dev.weir.admin.NodeAdmin;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.nodesettings.SettingName;
import dev.weir.settings.Setting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.jspecify.annotations.Nullable;

/** The settings of the running nodes, or of one, by way of Kafka's config APIs. */
record NodeConfigs(ClusterClients cluster, @Nullable Integer node) {
    /** Throws for a name that is no node setting. */
    static Set<String> ownNamesOf(Collection<String> names) {
        return names.stream()
                .map(name -> SettingName.find(name)
                        .orElseThrow(() -> CommandFailure.usage(SettingName.unknown(name)))
                        .setting()
                        .name())
                .collect(Collectors.toSet());
    }

    void alter(List<AlterConfigOp> changes) {
        new NodeAdmin(cluster.session()).changeSettings(node, changes);
    }

    /** One row for all the nodes that have a setting's value from the same source. */
    TableOutput table(Predicate<ConfigEntry> wanted) {
        Map<Integer, Config> described = new NodeAdmin(cluster.session()).settings(node);
        if (described.values().stream().anyMatch(config -> config.get(NodeSettings.SHARDS.name()) == null)) {
            throw CommandFailure.of("This is no Weir cluster. Use its own tools for its settings");
        }
        TableOutput table = new TableOutput("key", "value", "source", "dynamic", "nodes");
        for (Setting<?> setting : NodeSettings.CATALOG.settings()) {
            Map<ConfigEntry, List<Integer>> nodesByEntry = new LinkedHashMap<>();
            described.forEach((id, config) -> {
                ConfigEntry entry = config.get(setting.name());
                if (entry != null && wanted.test(entry)) {
                    nodesByEntry
                            .computeIfAbsent(entry, unused -> new ArrayList<>())
                            .add(id);
                }
            });
            nodesByEntry.forEach(
                    (entry, ids) -> table.row(entry.name(), entry.value(), sourceOf(entry), !entry.isReadOnly(), ids));
        }
        return table;
    }

    private static String sourceOf(ConfigEntry entry) {
        return switch (entry.source()) {
            case DYNAMIC_BROKER_CONFIG -> "node";
            case DYNAMIC_DEFAULT_BROKER_CONFIG -> "cluster";
            case STATIC_BROKER_CONFIG -> "start";
            default -> "default";
        };
    }
}
