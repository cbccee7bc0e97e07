package dev.weir.broker.host;

import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.route.ReadExecutors;
import dev.weir.broker.shard.ShardGroup;
import dev.weir.log.disk.DataDirectory;
import dev.weir.log.lane.LaneStorage;
import dev.weir.settings.LiveSettings;
import dev.weir.settings.Settings;
import java.util.function.LongSupplier;

/**
 * What a broker has made before it has any lane.
 *
 * @param identity its cluster id means nothing while the directory is empty
 * @param diskWaitNanos how long the oldest read, write or sync of a journal has been under way
 */
public record NodeParts(
        LiveSettings liveSettings,
        DataDirectory directory,
        LaneStorage storage,
        ShardGroup shards,
        ReadExecutors readers,
        NodeIdentity identity,
        int compactionKeyBytes,
        LongSupplier diskWaitNanos) {
    /** As they are just now. */
    public Settings settings() {
        return liveSettings.current();
    }
}
