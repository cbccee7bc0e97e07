package dev.weir.broker.admin;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.catalog.Topology;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.nodesettings.DynamicSettings;
import dev.weir.nodesettings.LimitSettings;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.nodesettings.SettingName;
import dev.weir.settings.Setting;
import dev.weir.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/**
 * Changes the dynamic settings of one node or of all.
 *
 * @param initial what this node was started with, which stands in for the others when values are checked against each other
 */
record BrokerAlterations(MetadataController controller, Topology topology, Settings initial) {
    static boolean isDynamic(String name) {
        return SettingName.find(name)
                .map(found -> found.setting().isDynamic())
                .orElseGet(() -> InertBrokerSettings.CATALOG.find(name).isPresent());
    }

    void alter(ConfigAlteration asked, List<ConfigRow> present, boolean validateOnly, Consumer<ApiError> done)
            throws ItemRefusal {
        Map<String, String> stored = controller.resourceSettings().getOrDefault(asked.resource(), Map.of());
        ConfigAlteration alteration = asked.withSteps(new BrokerSteps(present, stored).toStore(asked.steps()));
        alteration.checkForm();
        if (alteration.steps().stream()
                .anyMatch(step ->
                        SettingName.find(step.key()).isPresent() && step.operation() != AlterConfigOp.OpType.DELETE)) {
            requireUpgraded();
        }
        controller.changeSettings(asked.resource(), current -> edited(current, alteration), validateOnly, done);
    }

    void alterLoggers(ConfigAlteration asked, boolean validateOnly, Consumer<ApiError> done) throws ItemRefusal {
        BrokerLoggers.checkForm(asked);
        requireUpgraded();
        Map<String, String> none = Map.of();
        controller.changeSettings(
                new ConfigResource(ConfigResource.Type.BROKER, asked.name()),
                current -> edited(
                        current,
                        BrokerLoggers.asSettings(asked, resultOf(asked.name(), current), resultOf(asked.name(), none))),
                validateOnly,
                done);
    }

    /** A node that kept its old retention would delete what the others are told to keep. */
    private void requireUpgraded() throws ItemRefusal {
        List<Integer> old = topology.withoutDynamicSettings();
        if (!old.isEmpty()) {
            throw new ItemRefusal(
                    Errors.INVALID_REQUEST,
                    "Node " + old.get(0) + " runs a release that would ignore the change. Upgrade every node first.");
        }
    }

    private Map<String, String> edited(Map<String, String> current, ConfigAlteration alteration) {
        Map<String, String> kept = new HashMap<>(current);
        for (ConfigAlteration.Step step : alteration.steps()) {
            // A setting is stored once, under the name that it was last given by.
            settingOf(step.key())
                    .ifPresent(setting -> kept.keySet()
                            .removeIf(key ->
                                    !key.equals(step.key()) && settingOf(key).equals(Optional.of(setting))));
        }
        Map<String, String> next = alteration.applyTo(kept, resultOf(alteration.name(), current));
        alteration.steps().forEach(step -> next.computeIfPresent(step.key(), this::canonical));
        NodeSettings.checkDynamic(resultOf(alteration.name(), next));
        if (alteration.name().isEmpty()) {
            for (int node : topology.members()) {
                Map<String, String> ofNode = DynamicSettings.in(controller.resourceSettings(), Integer.toString(node))
                        .ofNode();
                NodeSettings.checkDynamic(new DynamicSettings(next, ofNode).over(initial));
            }
        }
        return next;
    }

    private static Optional<Setting<?>> settingOf(String name) {
        return SettingName.find(name).map(SettingName::setting);
    }

    private String canonical(String name, String value) {
        return SettingName.find(name)
                .map(found -> found.textIn(withinHeap(found, found.assign(initial, value, DynamicSettings.CLUSTER))))
                .orElseGet(() -> requireNonNull(
                        InertBrokerSettings.check(Map.of(name, value)).get(name)));
    }

    /** A stored budget that the heap cannot hold would let clients bring every node down, and again after each restart. */
    private static Settings withinHeap(SettingName changed, Settings settings) {
        long heapBytes = Runtime.getRuntime().maxMemory();
        if (changed.setting().equals(LimitSettings.CLIENT_STATE_MAX_BYTES)
                && LimitSettings.clientStateBytes(settings) > heapBytes) {
            throw settings.refusal(
                    changed.setting(), changed.name() + " cannot be above the heap of " + heapBytes + " bytes");
        }
        return settings;
    }

    /** The settings of a node, or of any where the id is empty, if these values were stored for it. */
    private Settings resultOf(String nodeId, Map<String, String> values) {
        DynamicSettings dynamic = nodeId.isEmpty()
                ? new DynamicSettings(values, Map.of())
                : new DynamicSettings(
                        DynamicSettings.in(controller.resourceSettings(), "").ofCluster(), values);
        return dynamic.over(initial);
    }
}
