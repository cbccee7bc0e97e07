package dev.weir.lag.kafka;

import dev.weir.lag.FigureValue;
import dev.weir.lag.source.CommitBacklog;
import dev.weir.lag.source.LogPosition;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** All that is remembered of one partition of one incarnation of a topic, and the backlogs that follow from it. */
final class WatchedPartition {
    private final OffsetArrivals arrivals = new OffsetArrivals();
    private KnownRecords known = new KnownRecords();
    private LogPosition log;

    WatchedPartition(LogPosition log) {
        this.log = log;
    }

    /** False once the topic was created anew or the log cut back. */
    boolean leadsTo(LogPosition next) {
        return log.topicId().equals(next.topicId()) && next.endOffset() >= log.endOffset();
    }

    void advance(LogPosition next) {
        log = next;
        arrivals.add(next.observedNanos(), next.endOffset());
    }

    KnownRecords focusOn(Collection<Long> commits, long stableOffset, TopicLimits.Policy policy) {
        if (policy.compacts()) {
            known = new KnownRecords();
        }
        known.focusOn(commits, log.startOffset(), Math.min(stableOffset, log.endOffset()));
        return known;
    }

    LogPosition position() {
        return new LogPosition(
                log.topicId(), log.startOffset(), log.endOffset(), log.observedNanos(), false, known.hasGaps());
    }

    /**
     * For a commit that is in focus.
     *
     * @param capacity how many offsets the limit on size keeps
     */
    CommitBacklog backlogOf(long commit, long nowMillis, long maxAgeMillis, @Nullable Double capacity) {
        long from = known.within(commit);
        long lastRead = timestampOf(known.lastBefore(from));
        FigureValue records = known.countFrom(from);
        long first = known.firstFrom(from);
        long emptyUntil = commit < from ? 0 : first == KnownRecords.NONE ? known.stableOffset() : Math.max(0, first);
        if (records.value() == 0) {
            return CommitBacklog.empty(lastRead, emptyUntil);
        }
        long last = known.lastBefore(known.stableOffset());
        KnownRecords.Stamp stamp = known.stampOf(first);
        FigureValue wait = stamp != null && stamp.byBroker()
                ? FigureValue.between(stamp.timestamp(), nowMillis)
                : arrivals.waitOf(Math.max(from, first));
        if (wait == null && timestampOf(first) >= 0) {
            // It was there when the watch began, whatever its producer's clock says.
            wait = FigureValue.estimate(Math.max(
                    arrivals.watchedSeconds(),
                    FigureValue.between(timestampOf(first), nowMillis).value()));
        }
        // Records that were read and have no timestamps leave nothing to guess at.
        FigureValue timeLag = stamp != null && known.stampOf(last) != null
                ? null
                : arrivals.secondsBetween(Math.max(from, first), last < 0 ? known.stableOffset() - 1 : last);
        FigureValue age = timestampOf(first) >= 0 ? FigureValue.between(timestampOf(first), nowMillis) : wait;
        age = age == null ? timeLag : age;
        // Brokers delete whole segments, whose bounds do not show from outside, so this is the earliest it can be.
        CommitBacklog.Expiry expiry = new CommitBacklog.Expiry(
                maxAgeMillis < 0 || age == null ? null : FigureValue.estimate(maxAgeMillis / 1000.0 - age.value()),
                capacity == null ? null : capacity - (double) (log.endOffset() - from));
        return new CommitBacklog(
                records, lastRead, timestampOf(first), timestampOf(last), wait, timeLag, expiry, emptyUntil);
    }

    private long timestampOf(long offset) {
        KnownRecords.Stamp stamp = known.stampOf(offset);
        return stamp == null ? CommitBacklog.UNKNOWN : stamp.timestamp();
    }
}
