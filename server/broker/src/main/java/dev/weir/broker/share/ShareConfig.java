package dev.weir.broker.share;

import dev.weir.nodesettings.GroupSettings;
import dev.weir.nodesettings.ShareGroupSettings;
import dev.weir.settings.Settings;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.IsolationLevel;

/** The settings of one group that bear on delivery, with the stored text that they were read from. */
record ShareConfig(
        Map<String, String> overrides,
        int lockMillis,
        int deliveryLimit,
        int maxLocks,
        IsolationLevel isolation,
        boolean allowsRenewal) {
    static ShareConfig parse(Map<String, String> overrides) {
        Settings settings = GroupSettings.parse(overrides);
        return new ShareConfig(
                overrides,
                settings.get(ShareGroupSettings.RECORD_LOCK_DURATION_MS),
                settings.get(ShareGroupSettings.DELIVERY_COUNT_LIMIT),
                settings.get(ShareGroupSettings.PARTITION_MAX_RECORD_LOCKS),
                IsolationLevel.valueOf(
                        settings.get(ShareGroupSettings.ISOLATION_LEVEL).toUpperCase(Locale.ROOT)),
                settings.get(ShareGroupSettings.RENEW_ACKNOWLEDGE_ENABLE));
    }
}
