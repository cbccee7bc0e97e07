package dev.weir.broker.metadata;

import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** The settings of topics and groups that a node of an earlier release throws on, once they are stored. */
final class NewerSettings {
    private static final Pattern NAMES =
            Pattern.compile("(share|streams)\\..*|confluent\\.(key|value)\\.schema\\.validation");

    private NewerSettings() {}

    /** For while such a node may be in the cluster. What is stored already may stay, and may change. */
    static ApiError refuseAdded(Map<String, String> stored, Map<String, String> next) {
        return next.keySet().stream()
                .filter(name -> NAMES.matcher(name).matches() && !stored.containsKey(name))
                .sorted()
                .findFirst()
                .map(
                        name -> new ApiError(
                                Errors.INVALID_CONFIG,
                                name
                                        + " can be set once every node has been seen running this release. See weir cluster status."))
                .orElse(ApiError.NONE);
    }
}
