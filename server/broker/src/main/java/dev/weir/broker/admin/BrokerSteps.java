package dev.weir.broker.admin;

import dev.weir.nodesettings.SettingName;
import dev.weir.settings.Setting;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.common.protocol.Errors;

/** Picks out the steps of a request for a broker's settings that are to be stored. */
final class BrokerSteps {
    private final Map<String, ConfigRow> present;
    private final Map<String, String> stored;

    /** Takes the resource's rows, and what is stored for it. */
    BrokerSteps(List<ConfigRow> present, Map<String, String> stored) {
        this.present = present.stream().collect(Collectors.toMap(ConfigRow::name, row -> row));
        this.stored = stored;
    }

    /**
     * All that DescribeConfigs returned can be written back. Only what differs is then stored, or the node would
     * from then on ignore its file and the cluster's settings.
     */
    List<ConfigAlteration.Step> toStore(List<ConfigAlteration.Step> asked) throws ItemRefusal {
        boolean writesBack =
                asked.stream().anyMatch(step -> !BrokerAlterations.isDynamic(step.key()) && isUnchanged(step));
        List<ConfigAlteration.Step> steps = new ArrayList<>();
        Map<Setting<?>, ConfigAlteration.Step> bySetting = new LinkedHashMap<>();
        for (ConfigAlteration.Step step : asked) {
            if (isUnchanged(step) && !stored.containsKey(step.key()) && (writesBack || step.value() == null)) {
                continue;
            }
            if (!BrokerAlterations.isDynamic(step.key()) && step.operation() != AlterConfigOp.OpType.DELETE) {
                throw refusalOf(step.key());
            }
            Optional<SettingName> name = SettingName.find(step.key());
            if (name.isEmpty()) {
                steps.add(step);
            } else {
                ConfigAlteration.Step twin = bySetting.get(name.get().setting());
                bySetting.put(name.get().setting(), twin == null ? step : oneOf(twin, step));
            }
        }
        steps.addAll(bySetting.values());
        return steps;
    }

    private boolean isUnchanged(ConfigAlteration.Step step) {
        ConfigRow row = present.get(step.key());
        return step.operation() == AlterConfigOp.OpType.SET
                && row != null
                && Objects.equals(row.effective().value(), step.value());
    }

    /** A tool that edits what it was shown changes one of a setting's two names, and repeats the other. */
    private ConfigAlteration.Step oneOf(ConfigAlteration.Step first, ConfigAlteration.Step second) throws ItemRefusal {
        if (first.key().equals(second.key())) {
            throw new ItemRefusal(Errors.INVALID_REQUEST, "The request names " + first.key() + " more than once.");
        }
        if (isUnchanged(first) != isUnchanged(second)) {
            return isUnchanged(first) ? second : first;
        }
        if (isUnchanged(first)
                || (first.operation() == second.operation() && Objects.equals(first.value(), second.value()))) {
            return stored.containsKey(second.key()) ? second : first;
        }
        throw new ItemRefusal(
                Errors.INVALID_REQUEST,
                first.key() + " and " + second.key() + " are one setting. Give only one of them.");
    }

    private static ItemRefusal refusalOf(String key) {
        String message;
        if (SettingName.find(key).isPresent()) {
            message = key + " cannot be changed while the node runs. Change it in the node's settings, and restart it.";
        } else {
            message = TopicConfigRows.topicSettingOf(key)
                    .map(topicSetting -> key + " cannot be set for a node. Set " + topicSetting + " on each topic.")
                    .orElseGet(() -> "Cannot change the " + SettingName.unknown(key));
        }
        return new ItemRefusal(Errors.INVALID_REQUEST, message);
    }
}
