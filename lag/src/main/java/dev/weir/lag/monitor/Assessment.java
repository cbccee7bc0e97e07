package dev.weir.lag.monitor;

import dev.weir.lag.Amount;
import dev.weir.lag.Figure;
import dev.weir.lag.Figures;
import dev.weir.lag.Standing;
import dev.weir.lag.Status;
import dev.weir.lag.source.Backlog;
import dev.weir.lag.source.Commit;
import dev.weir.lag.source.LogPosition;
import dev.weir.lag.source.Observation;
import org.jspecify.annotations.Nullable;

/** Works out one row from a commit, the records around it and its history. */
final class Assessment {
    private final Commit commit;
    private final LogPosition log;
    private final Backlog backlog;
    private final Reader reader;
    private final long nowMillis;
    private final long windowNanos;
    private final @Nullable Trend trend;
    private final @Nullable Trend production;

    Assessment(Commit commit, LogPosition log, Observation observation, History history) {
        this.commit = commit;
        this.log = log;
        backlog = observation.backlogOf(commit);
        reader = history.readerOf(commit);
        nowMillis = observation.nowMillis();
        windowNanos = history.sampling().windowNanos();
        trend = reader.trend(windowNanos);
        // Both rates of a row cover the same time, even while the group is younger than the window.
        production = trend != null ? trend : history.productionOf(commit.partition());
    }

    Standing standing() {
        long deleted = Math.max(0, log.startOffset() - commit.offset());
        Figures.Builder figures = new Figures.Builder();
        boolean behind = backlog.records().value() > 0;
        figures.put(Figure.OFFSET_LAG, Amount.exact((double) (log.endOffset() - commit.offset())));
        figures.put(Figure.LAG, backlog.records());
        figures.put(Figure.TIME_LAG_SECONDS, behind ? timeLag() : Amount.ZERO);
        figures.put(Figure.WAIT_SECONDS, behind ? backlog.waitSeconds() : Amount.ZERO);
        figures.put(Figure.MESSAGE_GAP_SECONDS, ageOf(backlog.lastReadTimestamp()));
        figures.put(Figure.PRODUCTION_RATE, production == null ? null : inOffsets(production.productionRate(), log));
        figures.put(Figure.CONSUMPTION_RATE, trend == null ? null : inOffsets(trend.consumptionRate(), log));
        figures.put(Figure.CATCH_UP_SECONDS, behind ? catchUp() : Amount.ZERO);
        figures.put(Figure.RETENTION_HEADROOM_SECONDS, behind ? headroom() : null);
        figures.put(Figure.DELETED_UNREAD, inOffsets((double) deleted, log));
        if (deleted > 0 || !behind) {
            return new Standing(figures.build(), deleted > 0 ? Status.LOSING_DATA : Status.OK, false, null);
        }
        Symptoms symptoms = symptoms();
        Amount wait = backlog.waitSeconds();
        return new Standing(
                figures.build(), symptoms.status(), symptoms.isGuess() || wait == null || wait.estimated(), null);
    }

    /** A figure that takes each offset for a record. */
    static Amount inOffsets(double value, LogPosition log) {
        return new Amount(value, log.hasGaps() && value > 0);
    }

    private @Nullable Amount ageOf(long timestamp) {
        return timestamp < 0 ? null : Amount.between(timestamp, nowMillis);
    }

    private @Nullable Amount timeLag() {
        return backlog.firstUnreadTimestamp() < 0 || backlog.newestTimestamp() < 0
                ? backlog.timeLagGuess()
                : Amount.between(backlog.firstUnreadTimestamp(), backlog.newestTimestamp());
    }

    private long unreadOffsets() {
        return log.endOffset() - Math.max(commit.offset(), log.startOffset());
    }

    private @Nullable Amount catchUp() {
        return trend == null || trend.growth() >= 0
                ? null
                : inOffsets(unreadOffsets() * trend.seconds() / -trend.growth(), log);
    }

    private @Nullable Amount headroom() {
        Amount byAge = backlog.expiry().seconds();
        Double recordsToGo = backlog.expiry().recordsToGo();
        if (recordsToGo == null || production == null || production.written() == 0) {
            return byAge;
        }
        Amount bySize = Amount.estimate(recordsToGo / production.productionRate());
        return byAge != null && byAge.value() <= bySize.value() ? byAge : bySize;
    }

    private Symptoms symptoms() {
        Amount commitAge = ageOf(commit.committedAtMillis());
        return new Symptoms(
                unreadOffsets(),
                likelyWaitSeconds(),
                trend,
                Math.max(reader.stillSeconds(), commitAge == null ? 0 : commitAge.value()),
                commitAge != null && commitAge.value() < Symptoms.COMMIT_GRACE_SECONDS,
                windowNanos / 1e9);
    }

    private double likelyWaitSeconds() {
        if (backlog.waitSeconds() != null) {
            return backlog.waitSeconds().value();
        }
        // The wait is unknown because the record is older than all that the source has watched.
        Amount byProducer = ageOf(backlog.firstUnreadTimestamp());
        Amount guess = byProducer != null ? byProducer : backlog.timeLagGuess();
        return guess == null ? Double.MAX_VALUE : Math.max(guess.value(), reader.stillSeconds());
    }
}
