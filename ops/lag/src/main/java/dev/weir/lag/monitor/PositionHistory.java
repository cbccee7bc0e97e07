package dev.weir.lag.monitor;

import static java.util.Objects.requireNonNull;

import dev.weir.lag.source.ClusterPositions;
import dev.weir.lag.source.GroupCommit;
import dev.weir.lag.source.LogPosition;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** The recent past of every partition and reader. Whatever breaks a series starts it afresh, so no rate spikes. */
final class PositionHistory {
    private final Supplier<Duration> window;
    private final Duration shortestPeriod;
    private Map<TopicPartition, Log> logs = ClusterPositions.newPartitionMap();
    private Set<TopicPartition> unavailable = Set.of();
    private SamplingPolicy sampling;
    private long previousLookNanos;
    private long looks;

    PositionHistory(Supplier<Duration> window, Duration shortestPeriod) {
        this.window = window;
        this.shortestPeriod = shortestPeriod;
        sampling = SamplingPolicy.of(window.get(), shortestPeriod, 0);
    }

    SamplingPolicy sampling() {
        return sampling;
    }

    void add(ClusterPositions positions) {
        looks++;
        sampling = SamplingPolicy.of(
                window.get(),
                shortestPeriod,
                positions.logs().size() + positions.commits().size());
        Map<TopicPartition, Log> current = ClusterPositions.newPartitionMap();
        positions.logs().forEach((partition, position) -> {
            current.put(partition, advance(partition, position));
        });
        for (GroupCommit commit : positions.commits()) {
            LogPosition position = positions.logs().get(commit.partition());
            if (position != null && commit.exists()) {
                requireNonNull(current.get(commit.partition())).advance(commit, position, sampling, looks);
            }
        }
        current.forEach((partition, log) -> log.forgetReadersAbsentFrom(looks));
        logs = current;
        unavailable = positions.unavailable().keySet();
        previousLookNanos = positions.lookedAtNanos();
    }

    /** Stands for the samples that were left out because nothing had moved. */
    void standStillUntil(long nanos) {
        logs.forEach((partition, log) -> {
            log.production.advance(nanos, log.production.written(), 0, sampling);
            log.readers.values().forEach(reader -> reader.standStillUntil(nanos, sampling));
        });
        previousLookNanos = nanos;
    }

    private Log advance(TopicPartition partition, LogPosition now) {
        Log known = logs.get(partition);
        boolean sameTopic = known != null && known.topicId.equals(now.topicId());
        Log log;
        if (known != null && sameTopic && now.endOffset() >= known.production.written()) {
            log = known;
        } else if (!sameTopic && now.createdWhileWatched() && looks > 1 && !unavailable.contains(partition)) {
            long sinceNanos = Math.max(now.observedNanos() - previousLookNanos, OffsetSamples.SHORTEST_SPAN_NANOS);
            log = new Log(new OffsetSamples(now.observedNanos() - sinceNanos, 0), now.topicId());
        } else {
            log = new Log(new OffsetSamples(now.observedNanos(), now.endOffset()), now.topicId());
        }
        log.production.advance(now.observedNanos(), now.endOffset(), 0, sampling);
        return log;
    }

    /** For a partition of the latest positions. */
    @Nullable
    OffsetTrend productionOf(TopicPartition partition) {
        return requireNonNull(logs.get(partition)).production.trend(sampling.windowNanos());
    }

    /** For a commit of the latest positions. */
    GroupPartitionHistory readerOf(GroupCommit commit) {
        return requireNonNull(
                requireNonNull(logs.get(commit.partition())).readers.get(commit.group()));
    }

    private static final class Log {
        final OffsetSamples production;
        final Uuid topicId;
        final Map<String, GroupPartitionHistory> readers = new HashMap<>(2);
        private int readersInThisLook;

        Log(OffsetSamples production, Uuid topicId) {
            this.production = production;
            this.topicId = topicId;
        }

        void advance(GroupCommit commit, LogPosition position, SamplingPolicy sampling, long look) {
            GroupPartitionHistory reader = readers.get(commit.group());
            if (reader != null) {
                reader.advance(commit, position, sampling);
            } else {
                reader = new GroupPartitionHistory(commit, position);
                readers.put(commit.group(), reader);
            }
            reader.lastLook = look;
            readersInThisLook++;
        }

        void forgetReadersAbsentFrom(long look) {
            if (readersInThisLook < readers.size()) {
                readers.values().removeIf(reader -> reader.lastLook != look);
            }
            readersInThisLook = 0;
        }
    }
}
