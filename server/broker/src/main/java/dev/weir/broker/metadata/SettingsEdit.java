package dev.weir.broker.metadata;

import dev.weir.settings.SettingProblem;
import dev.weir.settings.SettingsException;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** A change to a resource's settings, applied on the controller's loop to whatever they are by then. */
public interface SettingsEdit {
    /** Returns the overrides to keep, or throws {@link SettingsException}. */
    Map<String, String> apply(Map<String, String> current);

    static ApiError refusal(SettingsException invalid) {
        return new ApiError(
                Errors.INVALID_CONFIG,
                invalid.problems().stream().map(SettingProblem::detail).collect(Collectors.joining("\n")));
    }
}
