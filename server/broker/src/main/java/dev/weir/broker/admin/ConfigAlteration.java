package dev.weir.broker.admin;

import static java.util.Objects.requireNonNull;

import dev.weir.settings.Setting;
import dev.weir.settings.SettingProblem;
import dev.weir.settings.SettingSource;
import dev.weir.settings.Settings;
import dev.weir.settings.SettingsException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * What a request of either config-altering API asks of one resource.
 *
 * @param replacesAll whether the settings that it does not name return to their defaults
 */
record ConfigAlteration(byte type, String name, boolean replacesAll, List<Step> steps) {
    private static final SettingSource REQUEST = new SettingSource("request");

    record Step(
            String key,
            AlterConfigOp.@Nullable OpType operation,
            @Nullable String value) {}

    ConfigResource resource() {
        return new ConfigResource(ConfigResource.Type.forId(type), name);
    }

    ConfigAlteration withSteps(List<Step> newSteps) {
        return new ConfigAlteration(type, name, replacesAll, newSteps);
    }

    void checkForm() throws ItemRefusal {
        Set<String> seen = new HashSet<>();
        for (Step step : steps) {
            if (!seen.add(step.key())) {
                throw new ItemRefusal(Errors.INVALID_REQUEST, "The request names " + step.key() + " more than once.");
            } else if (step.operation() == null) {
                throw new ItemRefusal(Errors.INVALID_REQUEST, "The operation on " + step.key() + " is unknown.");
            } else if (step.value() == null && step.operation() != AlterConfigOp.OpType.DELETE) {
                throw new ItemRefusal(Errors.INVALID_REQUEST, step.key() + " has no value.");
            }
        }
    }

    /** The overrides that result, not yet checked. Lists that are not overridden start from their defaults. */
    Map<String, String> applyTo(Map<String, String> current, Settings defaults) {
        Map<String, String> next = new LinkedHashMap<>(replacesAll ? Map.of() : current);
        for (Step step : steps) {
            switch (requireNonNull(step.operation())) {
                case SET -> next.put(step.key(), requireNonNull(step.value()));
                case DELETE -> next.remove(step.key());
                case APPEND, SUBTRACT -> next.put(step.key(), editList(step, current, defaults));
            }
        }
        return next;
    }

    private static String editList(Step step, Map<String, String> current, Settings defaults) {
        Setting<?> list = defaults.catalog()
                .find(step.key())
                .filter(setting -> setting.type().name().equals("list"))
                .orElseThrow(() -> new SettingsException(List.of(new SettingProblem(
                        step.key(), REQUEST, step.key() + " is not a list, so it cannot take " + step.operation()))));
        Set<String> items = itemsOf(current.getOrDefault(step.key(), defaults.text(list)));
        if (step.operation() == AlterConfigOp.OpType.APPEND) {
            items.addAll(itemsOf(requireNonNull(step.value())));
        } else {
            items.removeAll(itemsOf(requireNonNull(step.value())));
        }
        return String.join(",", items);
    }

    private static Set<String> itemsOf(String list) {
        return Stream.of(list.split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
