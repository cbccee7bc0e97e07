package dev.weir.broker.admin;

import static dev.weir.settings.ValueType.integer;
import static dev.weir.settings.ValueType.longInteger;

import dev.weir.settings.Setting;
import dev.weir.settings.SettingAssignment;
import dev.weir.settings.SettingCatalog;
import dev.weir.settings.SettingSource;
import java.util.Map;

/**
 * Kafka's dynamic broker settings that tune machinery which Weir lacks. Tools set them in passing, as a reassignment
 * does its throttles, so they are checked, kept and reported, and do nothing.
 */
final class InertBrokerSettings {
    private static final String OWN_THREADS = "No effect: Weir runs one shard on each core.";
    private static final String NO_FOLLOWERS = "No effect: replicas follow by Raft.";

    static final SettingCatalog CATALOG = SettingCatalog.of(
            Setting.of("background.threads", integer(1), 10, OWN_THREADS),
            Setting.of("leader.replication.throttled.rate", longInteger(0), Long.MAX_VALUE, NO_FOLLOWERS),
            Setting.of("log.cleaner.threads", integer(1), 1, OWN_THREADS),
            Setting.of("num.io.threads", integer(1), 8, OWN_THREADS),
            Setting.of("num.network.threads", integer(1), 3, OWN_THREADS),
            Setting.of("num.recovery.threads.per.data.dir", integer(1), 2, OWN_THREADS),
            Setting.of("num.replica.fetchers", integer(1), 1, NO_FOLLOWERS),
            Setting.of(
                    "replica.alter.log.dirs.io.max.bytes.per.second",
                    longInteger(0),
                    Long.MAX_VALUE,
                    "No effect, since a node has one directory."),
            Setting.of(
                    "sasl.kerberos.min.time.before.relogin", longInteger(0), 60_000L, "No effect without Kerberos."));

    private InertBrokerSettings() {}

    static Map<String, String> check(Map<String, String> overrides) {
        return CATALOG.parse(SettingAssignment.all(overrides, new SettingSource("broker")))
                .overrides();
    }
}
