package dev.weir.lag.monitor;

import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagStatus;
import dev.weir.lag.LagSummary;
import dev.weir.lag.source.CommitBacklog;
import dev.weir.lag.source.GroupCommit;
import dev.weir.lag.source.LagObservation;
import dev.weir.lag.source.LogPosition;
import dev.weir.lag.source.ShareProgress;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out one row from a commit, the records around it and its history. */
final class LagAssessment {
    private final GroupCommit commit;
    private final LogPosition log;
    private final CommitBacklog backlog;
    private final GroupPartitionHistory reader;
    private final long nowMillis;
    private final long windowNanos;
    private final @Nullable OffsetTrend trend;
    private final @Nullable OffsetTrend production;
    private final @Nullable OffsetTrend latestProduction;

    LagAssessment(GroupCommit commit, LogPosition log, LagObservation observation, PositionHistory history) {
        this.commit = commit;
        this.log = log;
        backlog = observation.backlogOf(commit);
        reader = history.readerOf(commit);
        nowMillis = observation.nowMillis();
        windowNanos = history.sampling().windowNanos();
        trend = reader.trend(windowNanos);
        // Both rates of a row cover the same time, even while the group is younger than the window.
        production = trend != null ? trend : history.productionOf(commit.partition());
        // A flood since a seldom committer's last commit uses up its headroom all the same.
        latestProduction = reader.commitIntervalSeconds() > 0 ? history.productionOf(commit.partition()) : production;
    }

    LagSummary summary() {
        reader.noteBacklog(commit, backlog);
        long deleted = reader.deletedUnread(commit, log);
        Map<LagFigure, @Nullable FigureValue> figures = new EnumMap<>(LagFigure.class);
        boolean behind = backlog.records().value() > 0;
        figures.put(LagFigure.OFFSET_LAG, FigureValue.exact((double) (log.endOffset() - commit.offset())));
        figures.put(LagFigure.LAG, backlog.records());
        if (commit.share() != null) {
            putShareFigures(commit.share(), figures);
        }
        figures.put(LagFigure.TIME_LAG_SECONDS, behind ? timeLagOf(backlog) : FigureValue.ZERO);
        figures.put(LagFigure.WAIT_SECONDS, behind ? backlog.waitSeconds() : FigureValue.ZERO);
        figures.put(LagFigure.MESSAGE_GAP_SECONDS, ageOf(backlog.lastReadTimestamp()));
        figures.put(LagFigure.PRODUCTION_RATE, production == null ? null : inOffsets(production.productionRate(), log));
        figures.put(LagFigure.CONSUMPTION_RATE, trend == null ? null : inOffsets(trend.consumptionRate(), log));
        figures.put(LagFigure.CATCH_UP_SECONDS, behind ? catchUp() : FigureValue.ZERO);
        figures.put(LagFigure.RETENTION_HEADROOM_SECONDS, behind ? headroom() : null);
        figures.put(LagFigure.DELETED_UNREAD, inOffsets((double) deleted, log));
        if (commit.offset() > log.endOffset()) {
            return new LagSummary(LagSummary.known(figures), LagStatus.PAST_END, false, null);
        }
        if (deleted > 0 || !behind) {
            return new LagSummary(
                    LagSummary.known(figures), deleted > 0 ? LagStatus.LOSING_DATA : LagStatus.OK, false, null);
        }
        StatusInputs symptoms = symptoms();
        FigureValue wait = backlog.waitSeconds();
        return new LagSummary(
                LagSummary.known(figures),
                symptoms.status(),
                symptoms.isGuess() || wait == null || wait.estimated(),
                null);
    }

    /** Where some offsets are no records, nothing tells how many of those are finished, so they are taken to be spread evenly. */
    private void putShareFigures(ShareProgress share, Map<LagFigure, @Nullable FigureValue> figures) {
        FigureValue records = backlog.records();
        ShareProgress.Deliveries deliveries = share.deliveries();
        long offsets = unreadOffsets() + commit.finishedAhead();
        boolean hasGaps = records.value() < offsets;
        double unfinished = hasGaps && commit.finishedAhead() > 0
                ? Math.ceil(records.value() * unreadOffsets() / offsets)
                : records.value() - commit.finishedAhead();
        long atLeast = Math.max(1, deliveries == null ? 0 : deliveries.inFlight());
        FigureValue lag = new FigureValue(
                Math.max(Math.min((double) atLeast, records.value()), unfinished),
                records.value() > 0
                        && (records.estimated()
                                || share.finished().estimated()
                                || (hasGaps && commit.finishedAhead() > 0)));
        figures.put(LagFigure.LAG, lag);
        if (deliveries != null) {
            figures.put(
                    LagFigure.WAITING,
                    new FigureValue(
                            lag.value() - deliveries.inFlight(),
                            lag.estimated() || (hasGaps && deliveries.inFlight() > 0)));
            figures.put(LagFigure.IN_FLIGHT, FigureValue.exact((double) deliveries.inFlight()));
            figures.put(LagFigure.REDELIVERIES, FigureValue.exact((double) deliveries.redeliveries()));
            figures.put(LagFigure.GIVEN_UP, FigureValue.exact((double) deliveries.givenUp()));
        }
    }

    /** A figure that takes each offset for a record. */
    static FigureValue inOffsets(double value, LogPosition log) {
        return new FigureValue(value, log.hasGaps() && value > 0);
    }

    private @Nullable FigureValue ageOf(long timestamp) {
        return timestamp < 0 ? null : FigureValue.between(timestamp, nowMillis);
    }

    /** For a group with no commit: all that it could read. Where it will really start is up to its consumers. */
    static LagSummary withoutCommit(
            GroupCommit commit, LogPosition log, LagObservation observation, @Nullable FigureValue productionRate) {
        CommitBacklog backlog = commit.needsBacklogIn(log)
                ? observation.backlogOf(commit)
                : CommitBacklog.empty(CommitBacklog.UNKNOWN, 0);
        boolean behind = backlog.records().value() > 0;
        Map<LagFigure, @Nullable FigureValue> figures = new EnumMap<>(LagFigure.class);
        figures.put(LagFigure.OFFSET_LAG, FigureValue.exact((double) (log.endOffset() - log.startOffset())));
        figures.put(LagFigure.LAG, backlog.records());
        figures.put(LagFigure.TIME_LAG_SECONDS, behind ? timeLagOf(backlog) : FigureValue.ZERO);
        figures.put(LagFigure.WAIT_SECONDS, behind ? backlog.waitSeconds() : FigureValue.ZERO);
        if (log.endOffset() > log.startOffset()) {
            figures.replaceAll((figure, amount) -> amount == null ? null : FigureValue.estimate(amount.value()));
        }
        figures.put(LagFigure.PRODUCTION_RATE, productionRate);
        return new LagSummary(LagSummary.known(figures), LagStatus.NO_COMMIT, false, null);
    }

    private static @Nullable FigureValue timeLagOf(CommitBacklog backlog) {
        return backlog.firstUnreadTimestamp() < 0 || backlog.newestTimestamp() < 0
                ? backlog.timeLagGuess()
                : FigureValue.between(backlog.firstUnreadTimestamp(), backlog.newestTimestamp());
    }

    private long unreadOffsets() {
        return log.endOffset() - Math.max(commit.offset(), log.startOffset()) - commit.finishedAhead();
    }

    private @Nullable FigureValue catchUp() {
        return trend == null || trend.growth() >= 0
                ? null
                : inOffsets(unreadOffsets() * trend.seconds() / -trend.growth(), log);
    }

    private @Nullable FigureValue headroom() {
        FigureValue byAge = backlog.expiry().seconds();
        Double recordsToGo = backlog.expiry().recordsToGo();
        if (recordsToGo == null || latestProduction == null || latestProduction.written() == 0) {
            return byAge;
        }
        FigureValue bySize = FigureValue.estimate(recordsToGo / latestProduction.productionRate());
        return byAge != null && byAge.value() <= bySize.value() ? byAge : bySize;
    }

    private StatusInputs symptoms() {
        FigureValue commitAge = ageOf(commit.committedAtMillis());
        return new StatusInputs(
                unreadOffsets(),
                likelyWaitSeconds(),
                trend,
                Math.max(reader.stillSeconds(), commitAge == null ? 0 : commitAge.value()),
                commit.hasMembers() && commitAge != null && commitAge.value() < StatusInputs.COMMIT_GRACE_SECONDS,
                reader.commitIntervalSeconds(),
                windowNanos / 1e9);
    }

    private double likelyWaitSeconds() {
        if (backlog.waitSeconds() != null) {
            return backlog.waitSeconds().value();
        }
        // The wait is unknown because the record is older than all that the source has watched, and was not read.
        FigureValue guess = backlog.timeLagGuess();
        return guess == null || guess.value() == 0 ? Double.MAX_VALUE : Math.max(guess.value(), reader.stillSeconds());
    }
}
