package dev.weir.broker.lag;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.GroupProgress;
import dev.weir.broker.group.ProgressSource;
import dev.weir.broker.share.SharePartitions;
import dev.weir.lag.source.ClusterPositions;
import dev.weir.lag.source.LagObservation;
import dev.weir.lag.source.LagSource;
import dev.weir.log.LaneId;
import dev.weir.log.TopicId;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.lane.Lane;
import dev.weir.log.loop.Loop;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Positions and times of this broker, exact and with no warm-up: they all come from what is stored. */
public final class BrokerSource implements LagSource {
    private final Catalog catalog;
    private final Map<LaneId, Lane> lanes;
    private final ProgressSource groups;
    private final SharePartitions shares;
    private final Loop clocks;
    private final LagAllowance allowance;
    private final Set<TopicId> firstTopics;

    private Map<TopicPartition, PartitionBacklogs> lastFindings = Map.of();
    private @Nullable Sampled sampled;

    /** Create it before any client is served. A lane that is not in the map is offline. */
    public BrokerSource(
            Catalog catalog,
            Map<LaneId, Lane> lanes,
            ProgressSource groups,
            SharePartitions shares,
            Loop clocks,
            LagAllowance allowance) {
        this.allowance = allowance;
        this.catalog = catalog;
        this.lanes = lanes;
        this.groups = groups;
        this.shares = shares;
        this.clocks = clocks;
        firstTopics = catalog.topics().stream().map(Topic::id).collect(Collectors.toSet());
    }

    private PositionCollector newPositionCollector() {
        Map<TopicId, List<HostedPartition>> hosted = new LinkedHashMap<>();
        catalog.topics().forEach(topic -> hosted.put(topic.id(), HostedPartition.allOf(topic)));
        return new PositionCollector(hosted, lanes, shares, firstTopics, clocks.nowNanos());
    }

    @Override
    public ClusterPositions positions() {
        LogVersions marks = marks();
        PositionCollector collector = newPositionCollector();
        List<GroupProgress> progress = progress();
        boolean allOnline = groups.allOnline();
        collector.readLogs();
        collector.addCommits(progress, allOnline, false, allowance);
        sampled = new Sampled(marks, progress);
        return collector.positions();
    }

    @Override
    public OptionalLong unchangedAtNanos() {
        long nanos = clocks.nowNanos();
        boolean unchanged = sampled != null
                && sampled.marks().equals(marks())
                && sampled.progress().equals(progress());
        return unchanged ? OptionalLong.of(nanos) : OptionalLong.empty();
    }

    private LogVersions marks() {
        Map<Lane, JournalIndex> applied = new HashMap<>();
        for (Lane lane : lanes.values()) {
            if (lane.isOnline()) {
                applied.put(
                        lane,
                        PartitionVisits.await(CompletableFuture.supplyAsync(
                                () -> lane.replica().journalPosition().index(), lane.loop())));
            }
        }
        return new LogVersions(List.copyOf(catalog.topics()), applied);
    }

    /** Samples need the subscriptions too, which tell a consumer's commit from a seek. */
    private List<GroupProgress> progress() {
        return groups.progress(true).stream()
                .flatMap(coordinator -> PartitionVisits.await(coordinator).stream())
                .toList();
    }

    /** While these stay equal, no log has moved. */
    private record LogVersions(List<Topic> topics, Map<Lane, JournalIndex> applied) {}

    private record Sampled(LogVersions marks, List<GroupProgress> progress) {}

    @Override
    public LagObservation observe() {
        PositionCollector collector = newPositionCollector();
        collector.readLogs();
        collector.addCommits(progress(), groups.allOnline(), true, allowance);
        Map<TopicPartition, PartitionBacklogs> findings = BacklogCollector.collect(collector, lastFindings);
        lastFindings = findings;
        if (unchangedAtNanos().isEmpty()) {
            // A commit could move back, and pass for one that had not moved since the sample.
            sampled = null;
        }
        long nowMillis = clocks.nowMillis();
        return new LagObservation(
                collector.positions(),
                nowMillis,
                commit ->
                        requireNonNull(findings.get(commit.partition())).backlogAt(commit.backlogOffset(), nowMillis));
    }
}
