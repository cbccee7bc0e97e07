package dev.weir.broker.host;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.catalog.TopicPolicy;
import dev.weir.log.TopicId;
import dev.weir.log.archive.DescribedTopic;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneReplica;
import dev.weir.log.loop.Loop;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.partition.TierPolicy;
import dev.weir.nodesettings.NodeSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/**
 * Has lanes do, now and then, what their topics' settings ask. The settings are read afresh for each sweep, and sweeps end
 * when their lane goes offline.
 */
final class PolicySweeps {
    private static final long MAX_TIER_INTERVAL_MILLIS = 1000;

    private final NodeParts parts;
    private final Catalog catalog;
    private final BooleanSupplier catalogIsCurrent;
    private final Set<Sweep> scheduled = ConcurrentHashMap.newKeySet();

    PolicySweeps(NodeParts parts, Catalog catalog, BooleanSupplier catalogIsCurrent) {
        this.parts = parts;
        this.catalog = catalog;
        this.catalogIsCurrent = catalogIsCurrent;
    }

    /** Each replica compacts and tiers at its own pace. */
    void schedule(LaneReplica replica) {
        scheduleRepeating(
                replica.loop(),
                replica::isOnline,
                () -> parts.settings().get(NodeSettings.LOG_COMPACTION_INTERVAL_MS),
                () -> replica.compact(id -> policyOf(id).map(TopicPolicy::compaction), parts.compactionKeyBytes()));
        if (parts.storage().archive() != null) {
            scheduleRepeating(
                    replica.loop(),
                    replica::isOnline,
                    () -> Math.min(MAX_TIER_INTERVAL_MILLIS, retentionIntervalMillis()),
                    () -> {
                        replica.describe(
                                id -> Optional.ofNullable(catalog.topic(id)).flatMap(PolicySweeps::described));
                        replica.tier(id -> policyOf(id).map(TopicPolicy::tier));
                    });
        }
    }

    /** The leader drops what retention and its producers' idle time allow. */
    void expire(Lane lane) {

        scheduleRepeating(
                lane.loop(),
                lane::isOnline,
                this::retentionIntervalMillis,
                () -> lane.expire(this::retentionOf, parts.settings().get(NodeSettings.PRODUCER_ID_EXPIRATION_MS)));
    }

    /** Its retention is given even if it is this cluster's default, because another's default could delete the records. */
    private static Optional<DescribedTopic> described(Topic topic) {
        TierPolicy tier = topic.policy().tier();
        if (tier == null || tier.deletesRemoteRecords()) {
            return Optional.empty();
        }
        Map<String, String> settings = new HashMap<>(topic.overrides());
        RetentionPolicy retention = topic.policy().retention();
        settings.putIfAbsent(TopicConfig.RETENTION_MS_CONFIG, Long.toString(retention.maxAgeMillis()));
        settings.putIfAbsent(TopicConfig.RETENTION_BYTES_CONFIG, Long.toString(retention.maxBytes()));
        return Optional.of(new DescribedTopic(topic.name(), topic.lanes().size(), settings));
    }

    private long retentionIntervalMillis() {
        return parts.settings().get(NodeSettings.LOG_RETENTION_CHECK_INTERVAL_MS);
    }

    private RetentionPolicy retentionOf(TopicId id) {
        return policyOf(id).map(TopicPolicy::retention).orElse(RetentionPolicy.FOREVER);
    }

    private Optional<TopicPolicy> policyOf(TopicId id) {
        return Optional.ofNullable(catalog.topic(id)).map(Topic::policy);
    }

    /** A sweep whose interval has changed does not wait for the old one to end. */
    void settingsChanged() {
        scheduled.forEach(sweep -> sweep.loop.execute(sweep::reschedule));
    }

    private void scheduleRepeating(Loop loop, BooleanSupplier online, LongSupplier intervalMillis, Runnable work) {
        Sweep sweep = new Sweep(loop, online, intervalMillis, work);
        scheduled.add(sweep);
        loop.execute(sweep::reschedule);
    }

    /** Belongs to its lane's loop. */
    private final class Sweep {
        private final Loop loop;
        private final BooleanSupplier online;
        private final LongSupplier intervalMillis;
        private final Runnable work;
        private Loop.@Nullable Alarm alarm;
        private long waitMillis;

        Sweep(Loop loop, BooleanSupplier online, LongSupplier intervalMillis, Runnable work) {
            this.loop = loop;
            this.online = online;
            this.intervalMillis = intervalMillis;
            this.work = work;
        }

        void reschedule() {
            if (!online.getAsBoolean()) {
                scheduled.remove(this);
            } else if (alarm == null || waitMillis != intervalMillis.getAsLong()) {
                if (alarm != null) {
                    alarm.cancel();
                }
                waitMillis = intervalMillis.getAsLong();
                alarm = loop.schedule(waitMillis, this::run);
            }
        }

        private void run() {
            alarm = null;
            if (catalogIsCurrent.getAsBoolean()) {
                work.run();
            }
            reschedule();
        }
    }
}
