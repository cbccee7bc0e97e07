package dev.weir.lag.monitor;

import static java.util.Objects.requireNonNull;

import dev.weir.lag.Amount;
import dev.weir.lag.Figure;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.Production;
import dev.weir.lag.Standing;
import dev.weir.lag.Status;
import dev.weir.lag.source.Commit;
import dev.weir.lag.source.LagSource;
import dev.weir.lag.source.LogPosition;
import dev.weir.lag.source.Observation;
import dev.weir.lag.source.Positions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Keeps the history of one source's positions, and computes reports from it. For one thread. */
public final class LagModel {
    public static final Duration DEFAULT_WINDOW = Duration.ofSeconds(30);

    private final LagSource source;
    private final History history;
    private OptionalLong unchangedAtNanos = OptionalLong.empty();
    private volatile long movedAtNanos;

    /**
     * Has seen nothing yet.
     *
     * @param window how far back rates look
     * @param shortestPeriod the least time between samples that the source should be put to
     */
    public LagModel(LagSource source, Duration window, Duration shortestPeriod) {
        this.source = source;
        history = new History(window, shortestPeriod);
    }

    /** While nothing moves, it costs the same however many partitions there are. */
    public void sample() {
        OptionalLong unchanged = source.unchangedAtNanos();
        if (unchanged.isPresent()) {
            unchangedAtNanos = unchanged;
        } else {
            Positions positions = source.positions();
            remember(positions);
            movedAtNanos = positions.lookedAtNanos();
        }
    }

    /** When a sample last found that something had moved. Callable from any thread. */
    long movedAtNanos() {
        return movedAtNanos;
    }

    private void remember(Positions positions) {
        unchangedAtNanos.ifPresent(history::standStillUntil);
        unchangedAtNanos = OptionalLong.empty();
        history.add(positions);
    }

    /** When to sample again. A late or missed sample makes rates cover more time, and no less right. */
    public Duration period() {
        return Duration.ofNanos(history.sampling().periodNanos());
    }

    public LagReport report() {
        Observation observation = source.observe();
        Positions positions = observation.positions();
        remember(positions);
        List<LagRow> rows = new ArrayList<>(positions.commits().size());
        for (Commit commit : positions.commits()) {
            rows.add(rowOf(commit, observation));
        }
        List<Production> production = new ArrayList<>(positions.logs().size());
        positions
                .logs()
                .forEach((partition, log) -> production.add(new Production(
                        partition.topic(), partition.partition(), log.endOffset(), rateOf(partition, log), null)));
        positions
                .unavailable()
                .forEach((partition, reason) ->
                        production.add(new Production(partition.topic(), partition.partition(), null, null, reason)));
        return new LagReport(rows, production, positions.problems());
    }

    void abort() {
        source.abort();
    }

    private LagRow rowOf(Commit commit, Observation observation) {
        TopicPartition partition = commit.partition();
        LogPosition log = observation.positions().logs().get(partition);
        Standing standing;
        if (log == null) {
            standing = Standing.unknown(
                    requireNonNull(observation.positions().unavailable().get(partition)));
        } else if (commit.exists()) {
            standing = new Assessment(commit, log, observation, history).standing();
        } else {
            Amount rate = rateOf(partition, log);
            standing = new Standing(
                    rate == null ? Map.of() : Map.of(Figure.PRODUCTION_RATE, rate), Status.NO_COMMIT, false, null);
        }
        return new LagRow(
                commit.group(),
                partition.topic(),
                partition.partition(),
                commit.exists() ? commit.offset() : null,
                log == null ? null : log.endOffset(),
                standing);
    }

    private @Nullable Amount rateOf(TopicPartition partition, LogPosition log) {
        Trend trend = history.productionOf(partition);
        return trend == null ? null : Assessment.inOffsets(trend.productionRate(), log);
    }
}
