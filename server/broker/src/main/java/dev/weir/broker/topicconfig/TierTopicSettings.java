package dev.weir.broker.topicconfig;

import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.partition.TierPolicy;
import dev.weir.nodesettings.TierSettings;
import dev.weir.settings.Setting;
import dev.weir.settings.SettingProblem;
import dev.weir.settings.SettingSource;
import dev.weir.settings.Settings;
import dev.weir.settings.SettingsException;
import dev.weir.settings.ValueType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The topic settings of tiered storage, with Kafka's names and rules. */
final class TierTopicSettings {
    private static final long AS_THE_WHOLE_LOG = -2;

    static final Setting<Boolean> ENABLE = Setting.of(
            "remote.storage.enable",
            ValueType.bool(),
            false,
            "Upload closed segments to the node's `cloud_storage_url`.");
    static final Setting<Long> LOCAL_RETENTION_MS = Setting.of(
            "local.retention.ms",
            ValueType.longInteger(-2),
            AS_THE_WHOLE_LOG,
            "How long uploaded records also stay on the disk. -1 means for ever, and -2 means the same as `retention.ms`.");
    static final Setting<Long> LOCAL_RETENTION_BYTES = Setting.of(
            "local.retention.bytes",
            ValueType.longInteger(-2),
            AS_THE_WHOLE_LOG,
            "Bytes of each partition that stay on the disk once uploaded. -1 means no limit, and -2 means the same as `retention.bytes`.");
    static final Setting<Boolean> COPY_DISABLE = Setting.of(
            "remote.log.copy.disable",
            ValueType.bool(),
            false,
            "Upload no more, and keep what has been uploaded readable.");
    static final Setting<Boolean> DELETE_ON_DISABLE = Setting.of(
            "remote.log.delete.on.disable",
            ValueType.bool(),
            false,
            "Allows turning `remote.storage.enable` off, which deletes the records that are no longer on the disk.");

    private TierTopicSettings() {}

    static @Nullable TierPolicy policyOf(Settings topic) {
        if (!topic.get(ENABLE)) {
            return topic.get(DELETE_ON_DISABLE) ? TierPolicy.WITHDRAWN : null;
        }
        // Where the local limit is the whole log's, retention sees to it.
        RetentionPolicy local = new RetentionPolicy(topic.get(LOCAL_RETENTION_MS), topic.get(LOCAL_RETENTION_BYTES));
        return new TierPolicy(!topic.get(COPY_DISABLE), local, false);
    }

    static void check(Settings topic, boolean hasObjectStore) {
        if (!topic.get(ENABLE)) {
            return;
        }
        if (!hasObjectStore) {
            throw refusal(ENABLE, "%s needs the node setting %s".formatted(ENABLE, TierSettings.CLOUD_STORAGE_URL));
        }
        if (topic.get(TopicSettings.CLEANUP_POLICY).contains("compact")) {
            throw refusal(
                    ENABLE,
                    "A compacted topic cannot be tiered: %s=true does not go with cleanup.policy=compact"
                            .formatted(ENABLE));
        }
        requireWithin(topic, LOCAL_RETENTION_MS, TopicSettings.RETENTION_MS);
        requireWithin(topic, LOCAL_RETENTION_BYTES, TopicSettings.RETENTION_BYTES);
    }

    private static void requireWithin(Settings topic, Setting<Long> local, Setting<Long> whole) {
        if (topic.get(whole) >= 0 && (topic.get(local) == -1 || topic.get(local) > topic.get(whole))) {
            throw refusal(
                    local,
                    "%s (%s) would keep more than %s (%s)".formatted(local, topic.get(local), whole, topic.get(whole)));
        }
    }

    static SettingsException refusal(Setting<?> setting, String detail) {
        return new SettingsException(List.of(new SettingProblem(setting.name(), new SettingSource("topic"), detail)));
    }
}
