package dev.weir.lag.monitor;

import static java.util.Objects.requireNonNull;

import dev.weir.lag.FigureValue;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.LagSummary;
import dev.weir.lag.PartitionProduction;
import dev.weir.lag.source.ClusterPositions;
import dev.weir.lag.source.GroupCommit;
import dev.weir.lag.source.LagObservation;
import dev.weir.lag.source.LagSource;
import dev.weir.lag.source.LogPosition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Keeps the history of one source's positions, and computes reports from it. For one thread. */
public final class LagModel {
    public static final Duration DEFAULT_WINDOW = Duration.ofSeconds(30);

    private final LagSource source;
    private final PositionHistory history;
    private OptionalLong unchangedAtNanos = OptionalLong.empty();
    private volatile long movedAtNanos;

    /**
     * Has seen nothing yet.
     *
     * @param window how far back rates look
     * @param shortestPeriod the least time between samples that the source should be put to
     */
    public LagModel(LagSource source, Duration window, Duration shortestPeriod) {
        this(source, () -> window, shortestPeriod);
    }

    /** With a window that may change. */
    public LagModel(LagSource source, Supplier<Duration> window, Duration shortestPeriod) {
        this.source = source;
        history = new PositionHistory(window, shortestPeriod);
    }

    /** While nothing moves, it costs the same however many partitions there are. */
    public void sample() {
        OptionalLong unchanged = source.unchangedAtNanos();
        if (unchanged.isPresent()) {
            unchangedAtNanos = unchanged;
        } else {
            ClusterPositions positions = source.positions();
            addToHistory(positions);
            movedAtNanos = positions.lookedAtNanos();
        }
    }

    /** When a sample last found that something had moved. Callable from any thread. */
    long movedAtNanos() {
        return movedAtNanos;
    }

    private void addToHistory(ClusterPositions positions) {
        unchangedAtNanos.ifPresent(history::standStillUntil);
        unchangedAtNanos = OptionalLong.empty();
        history.add(positions);
    }

    /** When to sample again. A late or missed sample makes rates cover more time, and no less right. */
    public Duration period() {
        return Duration.ofNanos(history.sampling().periodNanos());
    }

    public LagReport report() {
        LagObservation observation = source.observe();
        ClusterPositions positions = observation.positions();
        addToHistory(positions);
        List<LagRow> rows = new ArrayList<>(positions.commits().size());
        for (GroupCommit commit : positions.commits()) {
            rows.add(rowOf(commit, observation));
        }
        List<PartitionProduction> production = new ArrayList<>(positions.logs().size());
        positions
                .logs()
                .forEach((partition, log) -> production.add(new PartitionProduction(
                        partition.topic(), partition.partition(), log.endOffset(), rateOf(partition, log), null)));
        positions
                .unavailable()
                .forEach((partition, reason) -> production.add(
                        new PartitionProduction(partition.topic(), partition.partition(), null, null, reason)));
        return new LagReport(rows, production, positions.problems());
    }

    void abort() {
        source.abort();
    }

    private LagRow rowOf(GroupCommit commit, LagObservation observation) {
        TopicPartition partition = commit.partition();
        LogPosition log = observation.positions().logs().get(partition);
        LagSummary summary;
        if (log == null) {
            summary = LagSummary.unknown(
                    requireNonNull(observation.positions().unavailable().get(partition)));
        } else if (commit.exists()) {
            summary = new LagAssessment(commit, log, observation, history).summary();
        } else {
            summary = LagAssessment.withoutCommit(commit, log, observation, rateOf(partition, log));
        }
        return new LagRow(
                commit.group(),
                partition.topic(),
                partition.partition(),
                commit.exists() ? commit.offset() : null,
                log == null ? null : log.endOffset(),
                summary);
    }

    private @Nullable FigureValue rateOf(TopicPartition partition, LogPosition log) {
        OffsetTrend trend = history.productionOf(partition);
        return trend == null ? null : LagAssessment.inOffsets(trend.productionRate(), log);
    }
}
