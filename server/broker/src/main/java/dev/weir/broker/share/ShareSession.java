package dev.weir.broker.share;

import dev.weir.broker.access.store.AccessState;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.route.PartitionRoute;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.log.PartitionId;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.StateKind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/** One member's partitions on this node. Closing it releases the member's records. */
final class ShareSession {
    private static final long SESSION_BYTES = 2000;

    /** With the {@link SharePartition} that it may be the only user of. */
    private static final long PARTITION_BYTES = 1000;

    private final Loop loop;
    private final String groupId;
    private final String memberId;
    private final ShareContext context;
    private final PartitionRouter router;
    private final Map<Loop, ShareWorker> workers = new HashMap<>(4);
    private final Deque<ShareWorker> turns = new ArrayDeque<>(4);
    private final Map<PartitionId, ShareWorker> routed = new HashMap<>();

    /** Those that are new or had an error. A client does not name them again, so each request tries them. */
    private final Set<PartitionId> unrouted = new LinkedHashSet<>();

    private ShareConfig config;
    /** Access as the latest fetch found it. Its guard ran a moment earlier, and may have gone by an older state. */
    private @Nullable AccessState seenAccess;
    /** The rights to the routed partitions are no older than this. */
    private @Nullable AccessState checkedAccess;

    private @Nullable ShareRound round;
    private int nextEpoch;
    private long chargedBytes;

    ShareSession(Loop loop, String groupId, String memberId, ShareContext context) {
        this.loop = loop;
        this.groupId = groupId;
        this.memberId = memberId;
        this.context = context;
        router = context.fetch().router();
        config = context.partitions().configOf(groupId, null);
    }

    boolean isFor(ShareRequest request) {
        return groupId.equals(request.groupId()) && memberId.equals(request.memberId());
    }

    boolean expects(int epoch) {
        return epoch == nextEpoch || epoch == ShareRequest.CLOSES_SESSION;
    }

    int lockMillis() {
        return config.lockMillis();
    }

    boolean hasRoomFor(ShareRequest request) {
        if (request.named().isEmpty() && chargedBytes > 0) {
            return true;
        }
        long added = request.named().stream()
                .filter(id -> !routed.containsKey(id) && !unrouted.contains(id))
                .count();
        long moreBytes = bytesWith(added) - chargedBytes;
        return moreBytes <= 0 || context.fetch().sessionsFitWith(moreBytes);
    }

    private long bytesWith(long morePartitions) {
        return SESSION_BYTES
                + 2L * groupId.length()
                + (routed.size() + unrouted.size() + morePartitions) * PARTITION_BYTES;
    }

    private void charge(long bytes) {
        context.fetch().budget().add(StateKind.FETCH_SESSIONS, bytes - chargedBytes);
        chargedBytes = bytes;
    }

    void run(ShareRequest request, Predicate<String> mayRead, Consumer<Map<PartitionId, PartitionAnswer>> done) {
        nextEpoch = nextEpoch == Integer.MAX_VALUE ? 1 : nextEpoch + 1;
        config = context.partitions().configOf(groupId, config);
        ShareRound next = new ShareRound(
                loop, config, request.fetches() ? request.allowance() : ShareRequest.NO_RECORDS, request.minBytes());
        if (request.fetches() && !turns.isEmpty()) {
            turns.addLast(turns.removeFirst());
            turns.forEach(next::partOf);
        }
        update(request, next);
        if (request.fetches()) {
            route(next, mayRead);
        }
        request.acknowledged().forEach((partition, acknowledged) -> {
            PartitionRoute found = routeOf(partition, mayRead);
            if (!(found instanceof PartitionRoute.To route)) {
                next.answerFor(partition).acknowledgeError = new ApiError(SharePartition.errorOf(found));
            } else if (acknowledged.isMalformed()) {
                next.answerFor(partition).acknowledgeError = new ApiError(
                        Errors.INVALID_REQUEST,
                        "Acknowledgements must rise without overlap, and have one known type for all offsets or for each.");
            } else {
                next.partOf(workerOf(route)).acknowledged().add(Map.entry(route, acknowledged));
            }
        });
        round = next;
        next.start(request.fetches() ? request.maxWaitMillis() : 0, answers -> {
            round = null;
            answers.forEach((partition, answer) -> {
                if (answer.fetchError != Errors.NONE && routed.remove(partition) != null) {
                    unrouted.add(partition);
                }
            });
            done.accept(answers);
        });
    }

    private void update(ShareRequest request, ShareRound next) {
        for (PartitionId partition : request.named()) {
            if (!routed.containsKey(partition)) {
                unrouted.add(partition);
            }
        }
        for (PartitionId partition : request.forgotten()) {
            unroute(partition, next);
            unrouted.remove(partition);
        }
        charge(bytesWith(0));
    }

    private void unroute(PartitionId partition, ShareRound next) {
        ShareWorker worker = routed.remove(partition);
        if (worker != null) {
            next.partOf(worker).removed().add(partition);
            unrouted.add(partition);
        }
    }

    private void route(ShareRound next, Predicate<String> mayRead) {
        AccessState access = router.catalog().access();
        @SuppressWarnings("ReferenceEquality") // A change replaces the whole object.
        boolean rightsMayDiffer = access != checkedAccess;
        if (rightsMayDiffer) {
            checkedAccess = seenAccess;
            seenAccess = access;
            routed.keySet().stream()
                    .filter(partition -> routeOf(partition, mayRead) instanceof PartitionRoute.Refused)
                    .toList()
                    .forEach(partition -> unroute(partition, next));
        }
        unrouted.removeIf(partition -> {
            PartitionRoute found = routeOf(partition, mayRead);
            if (found instanceof PartitionRoute.To route) {
                routed.put(partition, workerOf(route));
                return next.partOf(workerOf(route)).added().add(route);
            }
            next.answerFor(partition).fetchError = SharePartition.errorOf(found);
            return false;
        });
    }

    private PartitionRoute routeOf(PartitionId partition, Predicate<String> mayRead) {
        Topic topic = router.catalog().topic(partition.topic());
        if (topic == null || !mayRead.test(topic.name())) {
            return new PartitionRoute.Refused(
                    topic == null ? Errors.UNKNOWN_TOPIC_ID : Errors.TOPIC_AUTHORIZATION_FAILED);
        }
        return router.byId(partition.topic().toUuid(), partition.index());
    }

    private ShareWorker workerOf(PartitionRoute.To route) {
        return workers.computeIfAbsent(route.lane().loop(), shard -> {
            turns.add(new ShareWorker(shard, groupId, context));
            return turns.getLast();
        });
    }

    void close() {
        turns.forEach(worker -> worker.loop().execute(worker::close));
        if (round != null) {
            round.end();
        }
        charge(0);
    }
}
