package dev.weir.broker.share;

import dev.weir.broker.route.PartitionRoute;
import dev.weir.log.PartitionId;
import dev.weir.log.loop.Loop;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/**
 * A session's partitions on one shard, and the holder of its locks there. Each partition is either due, or waits to be woken by its
 * {@link SharePartition}, also between requests. So a request costs nothing for the partitions in which nothing has happened.
 */
final class ShareWorker {
    private final Loop loop;
    private final String groupId;
    private final ShareContext context;
    private final Map<PartitionId, Subscription> subscriptions = new HashMap<>();
    private final Set<Subscription> due = new LinkedHashSet<>();

    /** Those that it may hold locks in. A partition can leave the session before its records are acknowledged. */
    private final Set<SharePartition> delivered = new HashSet<>();

    /**
     * With nothing due, the config that it has: a round may then be left here in place of being started, and taken back
     * at its end. So an idle fetch does not wake this shard. Otherwise null.
     */
    private final AtomicReference<@Nullable Object> standby = new AtomicReference<>();

    private @Nullable ShareRound round;
    private @Nullable ShareConfig config;
    private Map<PartitionId, PartitionAnswer> answers = new LinkedHashMap<>();
    private int unsyncedAcknowledgements;
    private boolean isSearching;
    private boolean awaitsDisk;

    /** A fetch has waited its time for the minimum of bytes, so the next records go out however few they are. */
    private boolean isOverdue;

    private boolean closed;

    ShareWorker(Loop loop, String groupId, ShareContext context) {
        this.loop = loop;
        this.groupId = groupId;
        this.context = context;
    }

    Loop loop() {
        return loop;
    }

    /** Returns whether it will start the round by itself, once a partition has something. Callable from any thread. */
    boolean standBy(ShareRound next) {
        return standby.compareAndSet(next.config, next);
    }

    /** Returns whether it had not started the round, and now never will. Callable from any thread. */
    boolean standDown(ShareRound ending) {
        return standby.compareAndSet(ending, ending.config);
    }

    void start(ShareRound next, ShareRound.Part part) {
        standby.set(null);
        round = next;
        answers = new LinkedHashMap<>();
        isSearching = true;
        if (!closed) {
            if (!next.config.equals(config)) {
                markAllDue();
            }
            config = next.config;
            part.removed().forEach(this::unsubscribe);
            part.added().forEach(route -> subscribe(route, next.config));
            if (!part.added().isEmpty()) {
                delivered.removeIf(SharePartition::isClosed);
            }
            part.acknowledged().forEach(each -> acknowledge(each.getKey(), each.getValue(), next.config));
        }
        isSearching = !closed && next.fetches;
        search();
        if (!isSearching || next.isEnding()) {
            collect(next);
        }
    }

    /** Makes it return what it has, once its acknowledgements are synced. */
    void collect(ShareRound ending) {
        if (ending.equals(round)) {
            if (isSearching && ending.minBytes > 1) {
                isOverdue = true;
                markAllDue();
                search();
                isOverdue = awaitsDisk;
            }
            isSearching = false;
            returnIfDone();
        }
    }

    /** Gives up every lock. */
    void close() {
        closed = true;
        isSearching = false;
        List.copyOf(subscriptions.keySet()).forEach(this::unsubscribe);
        delivered.forEach(partition -> partition.releaseAllOf(this));
        delivered.clear();
        returnIfDone();
    }

    private void subscribe(PartitionRoute.To route, ShareConfig current) {
        unsubscribe(route.partition());
        Errors error = route.check(RecordBatch.NO_PARTITION_LEADER_EPOCH);
        if (error == Errors.NONE) {
            Subscription added =
                    new Subscription(route.partition(), context.partitions().use(route, groupId, context, current));
            subscriptions.put(route.partition(), added);
            due.add(added);
        } else {
            answerFor(route.partition()).fetchError = error;
        }
    }

    private void unsubscribe(PartitionId id) {
        Subscription removed = subscriptions.remove(id);
        if (removed != null) {
            due.remove(removed);
            removed.partition.stopWaiting(removed);
            removed.partition.closeUse();
        }
    }

    private void markAllDue() {
        subscriptions.values().forEach(subscription -> subscription.partition.stopWaiting(subscription));
        due.addAll(subscriptions.values());
    }

    private void acknowledge(PartitionRoute.To route, Acknowledgements acknowledged, ShareConfig current) {
        PartitionAnswer answer = answerFor(route.partition());
        Errors error = route.check(RecordBatch.NO_PARTITION_LEADER_EPOCH);
        if (error != Errors.NONE) {
            answer.acknowledgeError = new ApiError(error);
            return;
        }
        SharePartition partition = context.partitions().use(route, groupId, context, current);
        unsyncedAcknowledgements++;
        partition.acknowledge(this, acknowledged, current, outcome -> {
            answer.acknowledgeError = outcome;
            unsyncedAcknowledgements--;
            returnIfDone();
        });
        partition.closeUse();
    }

    /** Visits each due partition once. One that had records goes to the back, so that a backlog starves no other. */
    private void search() {
        ShareRound current = round;
        if (current == null || !isSearching) {
            return;
        }
        boolean hasRoom = true;
        for (int left = due.size(); left > 0 && hasRoom && !awaitsDisk; left--) {
            hasRoom = visit(due.iterator().next(), current);
        }
        if (!hasRoom
                || answers.values().stream()
                        .anyMatch(answer -> answer.sizeInBytes() > 0 || answer.fetchError != Errors.NONE)) {
            isSearching = false;
            returnIfDone();
        } else if (!due.isEmpty() && !awaitsDisk) {
            // All that it read was passed over. A queued task would run before the loop looks at its sockets.
            loop.schedule(0, this::search);
        }
    }

    /** Returns whether the response may take more. */
    private boolean visit(Subscription subscription, ShareRound current) {
        SharePartition partition = subscription.partition;
        Errors error = partition.takeError();
        if (error != Errors.NONE) {
            answerFor(subscription.id).fetchError = error;
            unsubscribe(subscription.id);
            return true;
        } else if (!partition.hasAvailable(current.config)) {
            park(subscription);
            return true;
        }
        Acquisition.Allowance allowance = current.borrowAllowance();
        if (allowance == null) {
            return false;
        }
        Acquisition taken =
                allowance.isUsedUp() ? null : partition.acquire(this, allowance, isOverdue ? 0 : current.minBytes);
        current.returnAllowance(taken == null ? allowance : allowance.less(taken));
        if (allowance.isUsedUp() || (taken != null && taken.records == 0 && taken.skipped.isEmpty())) {
            // It stays in front, and so has the first turn in the next response.
            return false;
        } else if (taken == null) {
            awaitsDisk = partition.awaitDisk(this::resume);
            if (!awaitsDisk) {
                park(subscription);
            }
            return true;
        }
        due.remove(subscription);
        due.add(subscription);
        if (taken.records > 0) {
            isOverdue = false;
            delivered.add(partition);
            answerFor(subscription.id).take(taken, context.fetch());
        }
        return true;
    }

    private void resume() {
        awaitsDisk = false;
        search();
    }

    private void park(Subscription subscription) {
        due.remove(subscription);
        subscription.partition.await(subscription);
    }

    private PartitionAnswer answerFor(PartitionId partition) {
        return answers.computeIfAbsent(partition, unused -> new PartitionAnswer());
    }

    private void returnIfDone() {
        ShareRound ended = round;
        if (ended != null && !isSearching && unsyncedAcknowledgements == 0) {
            round = null;
            standby.set(due.isEmpty() && !closed ? config : null);
            ended.returned(this, answers);
        }
    }

    /** It runs when its partition may have something for it. */
    private final class Subscription implements Runnable {
        final PartitionId id;
        final SharePartition partition;

        Subscription(PartitionId id, SharePartition partition) {
            this.id = id;
            this.partition = partition;
        }

        @Override
        public void run() {
            due.add(this);
            if (standby.getAndSet(null) instanceof ShareRound waiting) {
                start(waiting, ShareRound.Part.NOTHING);
            } else {
                search();
            }
        }
    }
}
