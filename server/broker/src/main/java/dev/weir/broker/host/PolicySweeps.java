package dev.weir.broker.host;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.catalog.TopicPolicy;
import dev.weir.log.TopicId;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneReplica;
import dev.weir.log.loop.Loop;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.nodesettings.NodeSettings;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Has lanes do, now and then, what their topics' settings ask. The settings are read afresh for each sweep, and sweeps end
 * when their lane goes offline.
 */
record PolicySweeps(NodeParts parts, Catalog catalog, BooleanSupplier catalogIsCurrent) {
    private static final long MAX_TIER_INTERVAL_MILLIS = 1000;

    /** Each replica compacts and tiers at its own pace. */
    void schedule(LaneReplica replica) {
        scheduleRepeating(
                replica.loop(),
                replica::isOnline,
                parts.settings().get(NodeSettings.LOG_COMPACTION_INTERVAL_MS),
                () -> replica.compact(id -> policyOf(id).map(TopicPolicy::compaction), parts.compactionKeyBytes()));
        if (parts.storage().archive() != null) {
            scheduleRepeating(
                    replica.loop(),
                    replica::isOnline,
                    Math.min(MAX_TIER_INTERVAL_MILLIS, retentionIntervalMillis()),
                    () -> replica.tier(id -> policyOf(id).map(TopicPolicy::tier)));
        }
    }

    /** The leader drops what retention and its producers' idle time allow. */
    void expire(Lane lane) {
        long producerIdleMillis = parts.settings().get(NodeSettings.PRODUCER_ID_EXPIRATION_MS);
        scheduleRepeating(
                lane.loop(),
                lane::isOnline,
                retentionIntervalMillis(),
                () -> lane.expire(this::retentionOf, producerIdleMillis));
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

    private void scheduleRepeating(Loop loop, BooleanSupplier online, long intervalMillis, Runnable sweep) {
        loop.execute(() -> {
            if (online.getAsBoolean()) {
                loop.schedule(intervalMillis, () -> {
                    if (catalogIsCurrent.getAsBoolean()) {
                        sweep.run();
                    }
                    scheduleRepeating(loop, online, intervalMillis, sweep);
                });
            }
        });
    }
}
