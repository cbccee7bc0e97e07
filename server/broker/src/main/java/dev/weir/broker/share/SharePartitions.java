package dev.weir.broker.share;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ResponseBudget;
import dev.weir.broker.fetch.FetchContext;
import dev.weir.broker.route.PartitionRoute;
import dev.weir.log.lane.Lane;
import dev.weir.log.partition.PartitionLog;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.common.config.ConfigResource;
import org.jspecify.annotations.Nullable;

/** The share partitions in use on this node. Each is made, used and dropped on its lane's loop. */
public final class SharePartitions {
    private final Map<Key, SharePartition> inUse = new ConcurrentHashMap<>();
    private final Function<ConfigResource, Map<String, String>> storedSettings;

    /** A lane is one term, so a new leadership begins with no locks. */
    private record Key(Lane lane, PartitionLog log, String groupId) {}

    public SharePartitions(Function<ConfigResource, Map<String, String>> storedSettings) {
        this.storedSettings = storedSettings;
    }

    public List<ApiHandler<?>> handlers(Supplier<FetchContext> fetches) {
        ResponseBudget readAhead = new ResponseBudget(fetches.get().responses().availableBytes() / 4);
        Supplier<ShareContext> contexts = () -> new ShareContext(this, fetches.get(), readAhead);
        return List.of(new ShareFetchHandler(contexts), new ShareAcknowledgeHandler(contexts));
    }

    /** Returns the known one while it is current. Callable from any thread. */
    ShareConfig configOf(String groupId, @Nullable ShareConfig known) {
        Map<String, String> overrides = storedSettings.apply(new ConfigResource(ConfigResource.Type.GROUP, groupId));
        return known != null && known.overrides().equals(overrides) ? known : ShareConfig.parse(overrides);
    }

    /** The route must have passed its check. The caller closes its use. */
    SharePartition use(PartitionRoute.To route, String groupId, ShareContext context, ShareConfig config) {
        Key key = new Key(route.lane(), route.log(), groupId);
        SharePartition partition = inUse.computeIfAbsent(
                key, unused -> new SharePartition(route, groupId, context, config, () -> inUse.remove(key)));
        partition.openUse();
        return partition;
    }

    /** How many of a partition's records the group's members hold. Call it on the lane's loop. */
    public long lockedIn(Lane lane, PartitionLog log, String groupId) {
        SharePartition partition = inUse.get(new Key(lane, log, groupId));
        return partition == null ? 0 : partition.inFlight();
    }

    int size() {
        return inUse.size();
    }
}
