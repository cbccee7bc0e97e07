package dev.weir.log.lane;

import dev.weir.log.PartitionId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.TopicId;
import dev.weir.log.compaction.CompactionPass;
import dev.weir.log.compaction.CompactionPlanner;
import dev.weir.log.compaction.CompactionPolicy;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.partition.CompactionStep;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.segment.SegmentStore;
import dev.weir.log.time.LaneTime;
import java.io.SyncFailedException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compacts a lane's partitions in turn, one pass at a time: each step is written in the background, then stored. */
final class LaneCompactor {
    private static final Logger LOG = LoggerFactory.getLogger(LaneCompactor.class);
    private static final int RETRY_SECONDS = 30;

    private final LaneState state;
    private final SegmentStore segments;
    private final BackgroundExecutor background;
    private final Results results;
    private final Set<PartitionId> waiting = new LinkedHashSet<>();
    private final Map<PartitionId, Long> restingSinceNanos = new HashMap<>();
    private Function<TopicId, Optional<CompactionPolicy>> policyOf = topic -> Optional.empty();
    private int maxKeyBytes;
    private boolean busy;
    private volatile boolean stopped;

    LaneCompactor(LaneState state, SegmentStore segments, BackgroundExecutor background, Results results) {
        this.state = state;
        this.segments = segments;
        this.background = background;
        this.results = results;
    }

    void sweep(Function<TopicId, Optional<CompactionPolicy>> policies, int keyBytes) {
        policyOf = policies;
        maxKeyBytes = keyBytes;
        long nowNanos = background.loop().nowNanos();
        restingSinceNanos.values().removeIf(nanos -> nowNanos - nanos >= TimeUnit.SECONDS.toNanos(RETRY_SECONDS));
        state.partitionsOf(topic -> policies.apply(topic).isPresent())
                .filter(partition ->
                        partition.isServed() && !partition.segments().isEmpty())
                .forEach(this::planCompaction);
        startNext();
    }

    /** Leaves the partition's segments as they are for a while, since a rewrite would make its copy begin again. */
    void pause(PartitionId partition) {
        restingSinceNanos.put(partition, background.loop().nowNanos());
    }

    void stop() {
        stopped = true;
    }

    private void planCompaction(PartitionLog partition) {
        CompactionPlanner planner = plannerOf(partition);
        if (planner != null && planner.mustRoll()) {
            results.roll(partition.id(), outcome -> {
                waiting.add(partition.id());
                background.loop().execute(this::startNext);
            });
        }
        if (planner != null && planner.isDue()) {
            waiting.add(partition.id());
        }
    }

    private @Nullable CompactionPlanner plannerOf(PartitionLog partition) {
        LaneTime time = state.timeAt(background.loop().nowMillis());
        if (partition.compaction().setTimeBack(Math.max(state.laneMillis(), time.nowMillis()))) {
            state.changed(partition);
        }
        return policyOf.apply(partition.id().topic())
                .map(policy -> new CompactionPlanner(partition, policy, time))
                .orElse(null);
    }

    private void startNext() {
        while (!busy && !stopped && !waiting.isEmpty()) {
            PartitionId id = waiting.iterator().next();
            waiting.remove(id);
            PartitionLog partition = state.partition(id);
            CompactionPlanner planner = partition == null || !mayRewrite(partition) ? null : plannerOf(partition);
            if (planner != null && planner.isDue()) {
                busy = true;
                new Run(planner).step();
            }
        }
    }

    private boolean mayRewrite(PartitionLog partition) {
        return partition.equals(state.partition(partition.id()))
                && partition.isServed()
                && !restingSinceNanos.containsKey(partition.id());
    }

    /** Where what the compactor decides goes. */
    interface Results {
        /** Does nothing on a node that has not led the lane. */
        void roll(PartitionId partition, Consumer<ProposalOutcome> done);

        void store(LaneCommand.Compact step, Consumer<ProposalOutcome> done);

        void failed(Throwable cause);
    }

    /** One pass, from its plan to its last command. */
    private final class Run {
        private final PartitionLog partition;
        private final CompactionPolicy policy;
        private final long plannedStart;
        private final CompactionPass pass;

        Run(CompactionPlanner planner) {
            partition = planner.partition();
            policy = planner.policy();
            plannedStart = partition.startOffset();
            pass = planner.newPass(segments, maxKeyBytes, () -> stopped);
        }

        void step() {
            int generation = partition.compaction().generation() + 1;
            background.call(() -> pass.step(generation), this::written, this::failed);
        }

        private void written(CompactionStep step) {
            if (stopped) {
                // The next start removes files that no command names.
                return;
            }
            if (!mayRewrite(partition)
                    || !policyOf.apply(partition.id().topic()).equals(Optional.of(policy))) {
                discard(step);
                return;
            }
            results.store(new LaneCommand.Compact(partition.id(), step), outcome -> {
                if (outcome == ProposalOutcome.APPLIED) {
                    // The next step may need the space of the files that this one has replaced.
                    background.loop().execute(() -> segments.flushThen(this::applied));
                } else if (outcome == ProposalOutcome.DISK_FULL) {
                    discard(step);
                }
            });
        }

        private void applied() {
            if (pass.isFinished() || stopped) {
                // It may have run out of memory for keys. The others have their turn first.
                waiting.add(partition.id());
                end();
            } else {
                step();
            }
        }

        /** The next pass takes the same file names, so it must wait for this. */
        private void discard(CompactionStep step) {
            ByteBuffer replacement = step.replacement();
            if (replacement == null) {
                background.loop().execute(this::end);
            } else {
                background.run(() -> segments.discard(partition.stay(), replacement), this::end, this::failed);
            }
        }

        private void failed(Throwable cause) {
            if (cause instanceof SyncFailedException) {
                results.failed(cause);
            } else if (!stopped && partition.startOffset() == plannedStart) {
                // Had the start moved, a delete would have taken a file from under the pass, which is no fault.
                LOG.warn(
                        "Cannot compact {}, and will try again in {} s: {}",
                        partition.id(),
                        RETRY_SECONDS,
                        cause.toString());
                restingSinceNanos.put(partition.id(), background.loop().nowNanos());
            }
            end();
        }

        private void end() {
            busy = false;
            startNext();
        }
    }
}
