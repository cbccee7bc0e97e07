package dev.weir.broker.topicconfig;

import dev.weir.settings.Setting;
import dev.weir.settings.SettingAssignment;
import dev.weir.settings.Settings;
import dev.weir.settings.SettingsException;
import java.util.Map;

/**
 * Whether a topic has ever been compacted or tiered. It can never be both: each replica compacts at its own pace, and one
 * object could not stand for their different segments.
 */
public enum TopicPast {
    PLAIN(0),
    COMPACTED(1),
    TIERED(2);

    private final byte code;

    TopicPast(int code) {
        this.code = (byte) code;
    }

    /** As it is stored. */
    public byte code() {
        return code;
    }

    /** Takes overrides that have been checked. Throws {@link SettingsException} for a change that this past rules out. */
    public TopicPast after(Map<String, String> oldOverrides, Map<String, String> newOverrides) {
        Settings before = parse(oldOverrides);
        Settings after = parse(newOverrides);
        Setting<Boolean> enable = TierTopicSettings.ENABLE;
        boolean compacts = after.get(TopicSettings.CLEANUP_POLICY).contains("compact");
        if (before.get(enable) && !after.get(enable) && !after.get(TierTopicSettings.DELETE_ON_DISABLE)) {
            throw TierTopicSettings.refusal(
                    enable,
                    "Turning %s off deletes the records that are only in the object store. To allow that, also set %s=true. To keep them and upload no more, set %s=true instead"
                            .formatted(enable, TierTopicSettings.DELETE_ON_DISABLE, TierTopicSettings.COPY_DISABLE));
        }
        if (this == COMPACTED && after.get(enable)) {
            throw TierTopicSettings.refusal(enable, "A topic that has been compacted cannot be tiered");
        }
        if (this == TIERED && compacts) {
            throw TierTopicSettings.refusal(
                    TopicSettings.CLEANUP_POLICY, "A topic that has been tiered cannot be compacted");
        }
        return compacts ? COMPACTED : after.get(enable) ? TIERED : this;
    }

    private static Settings parse(Map<String, String> overrides) {
        return overrides.isEmpty()
                ? TopicSettings.CATALOG.defaults()
                : TopicSettings.CATALOG.parse(SettingAssignment.all(overrides, TopicDefaults.TOPIC));
    }
}
