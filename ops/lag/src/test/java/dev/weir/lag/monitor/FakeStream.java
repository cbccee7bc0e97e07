package dev.weir.lag.monitor;

import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagSummary;
import dev.weir.lag.source.ClusterPositions;
import dev.weir.lag.source.CommitBacklog;
import dev.weir.lag.source.GroupCommit;
import dev.weir.lag.source.LagObservation;
import dev.weir.lag.source.LagSource;
import dev.weir.lag.source.LogPosition;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** One partition and one group on a fake clock. Every offset is a record, stamped when it was written. */
final class FakeStream implements LagSource {
    static final TopicPartition PARTITION = new TopicPartition("events", 0);

    private final NavigableMap<Long, Long> writtenAtMillis = new TreeMap<>();
    private LagModel model;
    private long elapsedMillis;
    private List<Object> lastSeen;
    int looks;

    Uuid topicId = new Uuid(1, 1);
    boolean isNew;
    boolean hasMembers = true;
    long start;
    long end;
    long committed;
    long wallClockStepMillis;
    CommitBacklog.Expiry expiry = CommitBacklog.Expiry.NEVER;
    String fault;

    FakeStream() {
        restartMonitor();
    }

    void restartMonitor() {
        lastSeen = null;
        model = new LagModel(this, LagModel.DEFAULT_WINDOW, Duration.ofSeconds(1));
        model.sample();
    }

    void write(long records) {
        writtenAtMillis.putIfAbsent(end, nowMillis());
        end += records;
    }

    void recreate() {
        topicId = new Uuid(1, topicId.getLeastSignificantBits() + 1);
        writtenAtMillis.clear();
        start = 0;
        end = 0;
        committed = GroupCommit.NONE;
    }

    void sleep(Duration time) {
        elapsedMillis += time.toMillis();
    }

    void sample() {
        model.sample();
    }

    /** Writes and reads evenly, samples every second, and commits as often as told. */
    void run(int seconds, int writtenPerSecond, int readPerSecond, int commitEveryMillis) {
        long position = committed;
        for (int millis = 50; millis <= seconds * 1000; millis += 50) {
            elapsedMillis += 50;
            if (writtenPerSecond > 0) {
                write(writtenPerSecond / 20);
            }
            position = Math.min(end, position + readPerSecond / 20);
            committed = millis % commitEveryMillis == 0 ? position : committed;
            if (millis % 1000 == 0) {
                model.sample();
            }
        }
    }

    LagReport report() {
        return model.report();
    }

    LagSummary summary() {
        return report().rows().get(0).summary();
    }

    Double figure(LagFigure figure) {
        FigureValue amount = summary().get(figure);
        return amount == null ? null : amount.value();
    }

    private long nowMillis() {
        return 1_700_000_000_000L + elapsedMillis + wallClockStepMillis;
    }

    /** It wraps round within the first minute, as a monotonic clock may. */
    private long nowNanos() {
        return Long.MAX_VALUE - 20_000_000_000L + elapsedMillis * 1_000_000;
    }

    private List<Object> state() {
        return Arrays.asList(topicId, start, end, committed, fault, hasMembers);
    }

    @Override
    public OptionalLong unchangedAtNanos() {
        return state().equals(lastSeen) ? OptionalLong.of(nowNanos()) : OptionalLong.empty();
    }

    @Override
    public ClusterPositions positions() {
        lastSeen = state();
        looks++;
        long nanos = nowNanos();
        return new ClusterPositions(
                nanos,
                fault == null ? Map.of(PARTITION, new LogPosition(topicId, start, end, nanos, isNew, false)) : Map.of(),
                fault == null ? Map.of() : Map.of(PARTITION, fault),
                List.of(new GroupCommit("readers", PARTITION, committed, GroupCommit.NONE, hasMembers)),
                List.of());
    }

    @Override
    public LagObservation observe() {
        long from = Math.max(start, committed);
        CommitBacklog backlog = CommitBacklog.empty(CommitBacklog.UNKNOWN, 0);
        if (from < end) {
            long first = writtenAtMillis.floorEntry(from).getValue();
            long newest = writtenAtMillis.floorEntry(end - 1).getValue();
            FigureValue wait = FigureValue.between(first, nowMillis());
            backlog = new CommitBacklog(
                    FigureValue.exact((double) (end - from)),
                    CommitBacklog.UNKNOWN,
                    first,
                    newest,
                    wait,
                    null,
                    expiry,
                    0);
        }
        CommitBacklog found = backlog;
        return new LagObservation(positions(), nowMillis(), commit -> found);
    }
}
