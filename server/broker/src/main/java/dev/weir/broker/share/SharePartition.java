package dev.weir.broker.share;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.route.PartitionRoute;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.GrowthPriority;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.share.DeliveryOutcome;
import dev.weir.log.share.DeliveryState;
import dev.weir.log.share.OffsetRuns.Range;
import dev.weir.log.share.ShareStep;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/**
 * One partition as one share group reads it, for one term of its leader. It hands out records, stores what becomes of them, and
 * wakes the sessions that wait, the longest waiting first. It lives while a session uses it or a record is locked.
 */
final class SharePartition {
    private static final long NANOS_PER_MILLI = 1_000_000;

    /** Records whose outcome could not be stored rest for this long, or a full disk would be tried without a pause. */
    private static final long REST_MILLIS = 1000;

    private final PartitionRoute.To route;
    private final PartitionLog log;
    private final String groupId;
    private final Loop loop;
    private final StateBudget budget;
    private final WindowReader reader;
    private final Runnable onClose;
    private final Runnable watcher = this::wakeSoon;
    private final Set<Runnable> waiting = new LinkedHashSet<>();
    private final List<Runnable> awaitingDisk = new ArrayList<>(0);
    private ShareConfig config;
    private @Nullable RecordLocks locks;
    private Loop.@Nullable Alarm expiry;
    private long expiryNanos;
    private long chargedBytes;
    private int uses;
    private int writes;
    private boolean wakeScheduled;
    private boolean closed;

    SharePartition(
            PartitionRoute.To route, String groupId, ShareContext context, ShareConfig config, Runnable onClose) {
        this.route = route;
        this.groupId = groupId;
        this.config = config;
        this.onClose = onClose;
        log = route.log();
        loop = route.lane().loop();
        budget = context.fetch().budget();
        reader = new WindowReader(route, context, this::onRead);
        log.monitor().watch(watcher);
    }

    static Errors errorOf(ProposalOutcome outcome) {
        return switch (outcome) {
            case APPLIED -> Errors.NONE;
            case NOT_LEADER, UNKNOWN -> Errors.NOT_LEADER_OR_FOLLOWER;
            case DISK_FULL, OFFLINE -> Errors.KAFKA_STORAGE_ERROR;
            case MEMORY_FULL -> Errors.POLICY_VIOLATION;
        };
    }

    /** For a route that leads to no lane. */
    static Errors errorOf(PartitionRoute route) {
        return route instanceof PartitionRoute.Refused refused ? refused.error() : Errors.UNKNOWN_TOPIC_OR_PARTITION;
    }

    /** Without the deleted records, which stay locked until their consumer is done with them. */
    long inFlight() {
        RecordLocks current = currentLocks();
        return current == null ? 0 : current.lockedFrom(log.startOffset());
    }

    private long lockedRecords() {
        RecordLocks current = currentLocks();
        return current == null ? 0 : current.lockedRecords();
    }

    boolean isClosed() {
        return closed;
    }

    /** Null until the group's coordinator has had it begin here. A reset voids every lock. */
    private @Nullable RecordLocks currentLocks() {
        DeliveryState state = log.shares().of(groupId);
        if (locks == null || !locks.state.equals(state)) {
            locks = state == null ? null : new RecordLocks(state);
        }
        return locks;
    }

    /** What keeps it from being read just now. A failed read is reported once. */
    Errors takeError() {
        Errors error = routeError();
        return error == Errors.NONE && reader.takeFailure() ? Errors.KAFKA_STORAGE_ERROR : error;
    }

    private Errors routeError() {
        Errors error = route.check(RecordBatch.NO_PARTITION_LEADER_EPOCH);
        return error == Errors.NONE && !log.equals(route.log()) ? Errors.NOT_LEADER_OR_FOLLOWER : error;
    }

    /** Whether an attempt to acquire may get further than the last. */
    boolean hasAvailable(ShareConfig current) {
        config = current;
        RecordLocks held = currentLocks();
        if (held == null) {
            return false;
        }
        if (held.state.startOffset() < log.startOffset() && writes == 0) {
            store(held, List.of(), unused -> {});
        }
        return held.lockedRecords() < config.maxLocks()
                && held.firstAvailable(log.startOffset()).first() < log.endOffsetFor(config.isolation());
    }

    /** For a partition that {@linkplain #hasAvailable has records}. Null if they have yet to be read, or are fewer than the minimum. */
    @Nullable
    Acquisition acquire(Object holder, Acquisition.Allowance allowance, int minBytes) {
        RecordLocks held = requireNonNull(locks);
        long offset = held.firstAvailable(log.startOffset()).first();
        long visibleEnd = log.endOffsetFor(config.isolation());
        ReadWindow window = reader.windowAt(offset, visibleEnd);
        if (window != null && minBytes > 1 && window.reachedEnd() && window.bytesFrom(offset) < minBytes) {
            if (window.endOffset() < visibleEnd) {
                reader.drop();
                return acquire(holder, allowance, minBytes);
            }
            // The end of a read wakes those who wait. Without the window they would start the next one at once.
            reader.expireLater();
            return null;
        } else if (window == null) {
            return null;
        }
        Acquisition taken = new Acquisition(held, log, config);
        long deadlineNanos = lockDeadlineNanos();
        taken.takeFrom(window, withinBudget(allowance), holder, deadlineNanos);
        reader.afterUse(held.firstAvailable(log.startOffset()).first());
        if (!taken.skipped.isEmpty()) {
            store(held, taken.skipped, unused -> {});
        }
        expireBy(deadlineNanos);
        charge();
        return taken;
    }

    /** Each lock may end as a run of its own in the stored state. With no room for that, a fetch gets one record. */
    private Acquisition.Allowance withinBudget(Acquisition.Allowance allowance) {
        long bytes = Math.min(allowance.records(), config.maxLocks()) * DeliveryState.RANGE_BYTES;
        return budget.admits(StateKind.COMMITS, bytes, GrowthPriority.ONGOING)
                ? allowance
                : new Acquisition.Allowance(1, allowance.bytes(), true, allowance.isEmpty());
    }

    private long lockDeadlineNanos() {
        return loop.nowNanos() + config.lockMillis() * NANOS_PER_MILLI;
    }

    /** Answers once the outcomes are synced. After a refusal nothing has changed. */
    void acknowledge(Object holder, Acknowledgements acknowledged, ShareConfig current, Consumer<ApiError> done) {
        config = current;
        RecordLocks held = currentLocks();
        ApiError refusal = held == null
                ? new ApiError(Errors.INVALID_RECORD_STATE, "The group has not begun to read this partition.")
                : held.check(acknowledged, holder, log.startOffset(), config.allowsRenewal());
        if (held == null || refusal.isFailure()) {
            done.accept(refusal);
            return;
        }
        long renewedNanos = lockDeadlineNanos();
        List<Range<DeliveryOutcome>> outcomes =
                held.acknowledge(acknowledged, holder, renewedNanos, config.deliveryLimit());
        expireBy(renewedNanos);
        if (outcomes.isEmpty()) {
            done.accept(ApiError.NONE);
        } else {
            store(held, outcomes, error -> done.accept(error == Errors.NONE ? ApiError.NONE : new ApiError(error)));
            // The locks that it gave up may be all that others were waiting for.
            wakeSoon();
        }
    }

    void releaseAllOf(Object holder) {
        release(held -> held.releaseAllOf(holder, config.deliveryLimit()));
    }

    private void release(Function<RecordLocks, List<Range<DeliveryOutcome>>> which) {
        RecordLocks held = currentLocks();
        List<Range<DeliveryOutcome>> outcomes = held == null ? List.of() : which.apply(held);
        if (held != null && !outcomes.isEmpty()) {
            store(held, outcomes, unused -> {});
        }
    }

    private void expireBy(long deadlineNanos) {
        if (lockedRecords() == 0 || (expiry != null && expiryNanos - deadlineNanos <= 0)) {
            return;
        } else if (expiry != null) {
            expiry.cancel();
        }
        expiryNanos = deadlineNanos;
        expiry = loop.schedule(Math.max(0, deadlineNanos - loop.nowNanos()) / NANOS_PER_MILLI + 1, () -> {
            expiry = null;
            long nowNanos = loop.nowNanos();
            release(held -> held.releaseExpired(nowNanos, config.deliveryLimit()));
            if (locks != null) {
                locks.nanosUntilExpiry(nowNanos).ifPresent(nanos -> expireBy(nowNanos + nanos));
            }
            closeIfUnused();
        });
    }

    private void store(RecordLocks held, List<Range<DeliveryOutcome>> outcomes, Consumer<Errors> done) {
        writes++;
        charge();
        Runnable end = () -> {
            writes--;
            held.settled(outcomes);
            charge();
            wakeSoon();
            closeIfUnused();
        };
        route.lane().share(log, groupId, new ShareStep.Settle(held.state.epoch(), outcomes), outcome -> {
            boolean wasReset = outcome == ProposalOutcome.APPLIED
                    && !held.state.equals(log.shares().of(groupId));
            if (outcome == ProposalOutcome.APPLIED) {
                end.run();
            } else {
                loop.schedule(REST_MILLIS, end);
            }
            done.accept(wasReset ? Errors.INVALID_RECORD_STATE : errorOf(outcome));
        });
    }

    private void charge() {
        long bytes = locks == null || closed ? 0 : locks.rangeCount() * DeliveryState.RANGE_BYTES;
        budget.add(StateKind.COMMITS, bytes - chargedBytes);
        chargedBytes = bytes;
    }

    /** The waiter runs once, when there may be something for it. */
    void await(Runnable waiter) {
        waiting.add(waiter);
    }

    void stopWaiting(Runnable waiter) {
        waiting.remove(waiter);
    }

    /** If a read of the disk is under way, runs the action after it and returns true. */
    boolean awaitDisk(Runnable action) {
        return reader.state() == WindowReader.State.READING_DISK && awaitingDisk.add(action);
    }

    private void onRead() {
        reader.expireLater();
        List<Runnable> resumed = List.copyOf(awaitingDisk);
        awaitingDisk.clear();
        resumed.forEach(Runnable::run);
        wakeSoon();
    }

    /** Waits for the end of the turn, so that one pass covers a whole group commit. */
    private void wakeSoon() {
        if (!wakeScheduled && !waiting.isEmpty()) {
            wakeScheduled = true;
            loop.execute(this::wake);
        }
    }

    private void wake() {
        wakeScheduled = false;
        for (int left = waiting.size(); left > 0 && !waiting.isEmpty() && isWorthWaking(); left--) {
            Runnable first = waiting.iterator().next();
            waiting.remove(first);
            first.run();
        }
    }

    private boolean isWorthWaking() {
        return routeError() != Errors.NONE || (!reader.isBusy() && hasAvailable(config));
    }

    void openUse() {
        uses++;
    }

    void closeUse() {
        uses--;
        closeIfUnused();
    }

    private void closeIfUnused() {
        if (!closed && uses == 0 && writes == 0 && lockedRecords() == 0) {
            closed = true;
            log.monitor().unwatch(watcher);
            reader.drop();
            if (expiry != null) {
                expiry.cancel();
            }
            charge();
            onClose.run();
        }
    }
}
