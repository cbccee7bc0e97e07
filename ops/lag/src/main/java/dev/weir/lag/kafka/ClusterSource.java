package dev.weir.lag.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.lag.LagScope;
import dev.weir.lag.source.ClusterPositions;
import dev.weir.lag.source.CommitBacklog;
import dev.weir.lag.source.GroupCommit;
import dev.weir.lag.source.LagObservation;
import dev.weir.lag.source.LagSource;
import dev.weir.lag.source.LogPosition;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;

/** Offsets from the admin API, and times from reading the few records that matter. */
public final class ClusterSource implements LagSource, AutoCloseable {
    private final Admin admin;
    private final LagScope scope;
    private final InstantSource wallClock;
    private final LongSupplier nanoClock;
    private final ClusterGroups groups;
    private final TopicLimits limits;
    private final RecordReader reader;
    private final Map<TopicPartition, WatchedPartition> watched = new HashMap<>();

    /**
     * Opens clients of its own.
     *
     * @param timeout the longest that reading records may take in one collection; the config bounds the other calls
     */
    public ClusterSource(
            Map<String, Object> clientConfig,
            Duration timeout,
            LagScope scope,
            InstantSource wallClock,
            LongSupplier nanoClock) {
        this.scope = scope;
        this.wallClock = wallClock;
        this.nanoClock = nanoClock;
        reader = new RecordReader(clientConfig, timeout);
        admin = Admin.create(clientConfig);
        groups = new ClusterGroups(admin, scope);
        limits = new TopicLimits(admin);
    }

    @Override
    public ClusterPositions positions() {
        return remember(new OffsetsSnapshot(admin, groups, scope, nanoClock).take(false));
    }

    @Override
    public LagObservation observe() {
        OffsetsSnapshot look = new OffsetsSnapshot(admin, groups, scope, nanoClock);
        ClusterPositions positions = remember(look.take(true));
        Map<TopicPartition, Set<Long>> commits = positions.committedOffsets();
        Map<TopicPartition, LogPosition> logs = new HashMap<>(positions.logs());
        logs.keySet().retainAll(commits.keySet());
        limits.refreshFor(logs, positions.lookedAtNanos());

        Map<TopicPartition, KnownRecords> toRead = new HashMap<>();
        commits.forEach((partition, offsets) -> toRead.put(
                partition,
                watchOf(partition).focusOn(offsets, look.stableOffsetOf(partition), limits.policyOf(partition))));
        reader.fill(toRead);

        long nowMillis = wallClock.millis();
        Map<GroupCommit, CommitBacklog> backlogs = backlogsOf(positions, nowMillis);
        Map<TopicPartition, LogPosition> withGaps = new HashMap<>(positions.logs());
        withGaps.replaceAll((partition, log) -> watchOf(partition).position());
        return new LagObservation(
                positions.withLogs(withGaps), nowMillis, commit -> requireNonNull(backlogs.get(commit)));
    }

    private Map<GroupCommit, CommitBacklog> backlogsOf(ClusterPositions positions, long nowMillis) {
        Map<GroupCommit, CommitBacklog> backlogs = new HashMap<>();
        for (GroupCommit commit : positions.commits()) {
            TopicPartition partition = commit.partition();
            LogPosition log = positions.logs().get(partition);
            if (log != null && commit.needsBacklogIn(log)) {
                long maxAgeMillis = limits.policyOf(partition).maxAgeMillis();
                backlogs.put(
                        commit,
                        watchOf(partition)
                                .backlogOf(
                                        commit.backlogOffset(), nowMillis, maxAgeMillis, limits.capacityOf(partition)));
            }
        }
        return backlogs;
    }

    private WatchedPartition watchOf(TopicPartition partition) {
        return requireNonNull(watched.get(partition));
    }

    private ClusterPositions remember(ClusterPositions positions) {
        watched.keySet()
                .removeIf(partition -> !positions.logs().containsKey(partition)
                        && !positions.unavailable().containsKey(partition));
        positions
                .logs()
                .forEach((partition, log) -> watched.compute(
                                partition,
                                (unused, known) ->
                                        known != null && known.leadsTo(log) ? known : new WatchedPartition(log))
                        .advance(log));
        return positions;
    }

    @Override
    public void abort() {
        reader.abort();
        admin.close(Duration.ZERO);
    }

    /** Call it once no other call is under way. */
    @Override
    public void close() {
        admin.close(Duration.ZERO);
        reader.close();
    }
}
