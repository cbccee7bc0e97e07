package dev.weir.broker.lag;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.catalog.TopicPolicy;
import dev.weir.broker.group.GroupProgress;
import dev.weir.broker.group.ProgressSource;
import dev.weir.lag.source.LagSource;
import dev.weir.lag.source.Observation;
import dev.weir.lag.source.PartitionMap;
import dev.weir.lag.source.Positions;
import dev.weir.log.LaneId;
import dev.weir.log.TopicId;
import dev.weir.log.archive.StoreUnavailableException;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.lane.Lane;
import dev.weir.log.loop.Loop;
import dev.weir.log.partition.Partition;
import dev.weir.log.partition.Survey;
import dev.weir.log.segment.ReadWindows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Positions and times of this broker, exact and with no warm-up: they all come from what is stored. */
public final class BrokerSource implements LagSource {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerSource.class);

    private static final int ATTEMPTS = 8;

    private final Catalog catalog;
    private final Map<LaneId, Lane> lanes;
    private final ProgressSource groups;
    private final Loop clocks;
    private final Set<TopicId> firstTopics;
    private final ReadWindows windows = new ReadWindows();
    private Map<TopicId, List<Hosted>> hosted = Map.of();
    private Map<TopicPartition, Findings> lastFindings = Map.of();
    private boolean backwards;
    private @Nullable Sampled sampled;

    /** Create it before any client is served. A lane that is not in the map is offline. */
    public BrokerSource(Catalog catalog, Map<LaneId, Lane> lanes, ProgressSource groups, Loop clocks) {
        this.catalog = catalog;
        this.lanes = lanes;
        this.groups = groups;
        this.clocks = clocks;
        firstTopics = catalog.topics().stream().map(Topic::id).collect(Collectors.toSet());
    }

    /** What a topic's partitions are called is kept from one pass to the next, so that no collection has to copy it again. */
    @SuppressWarnings("ReferenceEquality") // The catalog replaces a topic that changes.
    private Census newCensus() {
        Map<TopicId, List<Hosted>> current = new LinkedHashMap<>();
        for (Topic topic : catalog.topics()) {
            List<Hosted> known = hosted.get(topic.id());
            current.put(topic.id(), known != null && known.get(0).topic() == topic ? known : Hosted.allOf(topic));
        }
        hosted = current;
        return new Census(hosted, lanes, firstTopics, clocks.nowNanos());
    }

    @Override
    public Positions positions() {
        Marks marks = marks();
        Census census = newCensus();
        List<GroupProgress> progress = progress(false);
        census.addCommits(progress, groups.allOnline(), false);
        census.readLogs();
        sampled = new Sampled(marks, progress);
        return census.positions();
    }

    @Override
    public OptionalLong unchangedAtNanos() {
        long nanos = clocks.nowNanos();
        boolean unchanged = sampled != null
                && sampled.marks().equals(marks())
                && sampled.progress().equals(progress(false));
        return unchanged ? OptionalLong.of(nanos) : OptionalLong.empty();
    }

    private Marks marks() {
        Map<Lane, JournalIndex> applied = new HashMap<>();
        for (Lane lane : lanes.values()) {
            if (lane.isOnline()) {
                applied.put(
                        lane,
                        Census.await(CompletableFuture.supplyAsync(
                                () -> lane.replica().milestone().index(), lane.loop())));
            }
        }
        return new Marks(List.copyOf(catalog.topics()), applied);
    }

    private List<GroupProgress> progress(boolean withSubscriptions) {
        return groups.progress(withSubscriptions).stream()
                .flatMap(coordinator -> Census.await(coordinator).stream())
                .toList();
    }

    /** While these stay equal, no log has moved. */
    private record Marks(List<Topic> topics, Map<Lane, JournalIndex> applied) {}

    private record Sampled(Marks marks, List<GroupProgress> progress) {}

    @Override
    public Observation observe() {
        Census census = newCensus();
        census.readLogs();
        census.addCommits(progress(true), groups.allOnline(), true);
        Search search = new Search(census);
        // With more files than stay open, a search that begins where the last one ended finds those still open.
        backwards = !backwards;
        inTurn(List.copyOf(census.byLane.entrySet()))
                .forEach(lane -> search.through(lane.getKey(), inTurn(lane.getValue())));
        Map<TopicPartition, Findings> findings = search.findings;
        lastFindings = findings;
        if (unchangedAtNanos().isEmpty()) {
            // A commit could move back, and pass for one that had not moved since the sample.
            sampled = null;
        }
        long nowMillis = clocks.nowMillis();
        return new Observation(
                census.positions(),
                nowMillis,
                commit -> requireNonNull(findings.get(commit.partition())).backlogAt(commit.offset(), nowMillis));
    }

    private <T> List<T> inTurn(List<T> items) {
        List<T> ordered = new ArrayList<>(items);
        if (backwards) {
            Collections.reverse(ordered);
        }
        return ordered;
    }

    /** A partition as its loop saw it. There is no survey if the last findings still hold. */
    private record Snapshot(
            Hosted partition,
            Bounds bounds,
            long nanos,
            @Nullable Survey survey) {}

    private final class Search {
        final Map<TopicPartition, Findings> findings = new PartitionMap<>();
        private final Census census;
        private final Map<TopicPartition, Set<Long>> commits;

        Search(Census census) {
            this.census = census;
            commits = census.positions().committedOffsets();
        }

        void through(Lane lane, List<Hosted> partitions) {
            List<Hosted> read = partitions.stream()
                    .filter(partition -> commits.containsKey(partition.name()))
                    .toList();
            Census.inVisits(read).forEach(some -> search(lane, some, 1));
            // These have failed, or were deleted meanwhile.
            read.stream()
                    .map(Hosted::name)
                    .filter(name -> !findings.containsKey(name))
                    .forEach(census.logs::remove);
        }

        private void search(Lane lane, List<Hosted> partitions, int attempt) {
            for (Snapshot snapshot : Census.visit(lane, partitions, this::snapshotOf)) {
                Hosted partition = snapshot.partition();
                try {
                    Findings found = snapshot.survey() == null
                            ? requireNonNull(lastFindings.get(partition.name()))
                            : new Findings(snapshot.bounds(), snapshot.survey(), commitsOf(partition));
                    findings.put(partition.name(), found);
                    census.updateEnd(partition, snapshot.bounds(), snapshot.nanos());
                } catch (IOException failure) {
                    if (attempt < ATTEMPTS) {
                        // A delete or a compaction may have taken a file from under the snapshot.
                        search(lane, List.of(partition), attempt + 1);
                    } else {
                        if (!(failure instanceof StoreUnavailableException)) {
                            LOG.warn("Cannot work out the lag in {}: {}", partition.name(), failure.toString());
                        }
                        census.unavailable.put(partition.name(), "the log cannot be read: " + failure.getMessage());
                    }
                }
            }
        }

        /** Runs on the partition's loop, while the monitor's thread waits for it. */
        private Snapshot snapshotOf(Hosted partition, Partition log) {
            TopicPolicy policy = partition.topic().policy();
            Bounds bounds = Bounds.of(partition, log);
            Findings last = lastFindings.get(partition.name());
            boolean unchanged = last != null && last.holdFor(bounds, commitsOf(partition));
            return new Snapshot(
                    partition,
                    bounds,
                    clocks.nowNanos(),
                    unchanged ? null : new Survey(log, policy.retention(), policy.rollPolicy(), windows));
        }

        private Set<Long> commitsOf(Hosted partition) {
            return requireNonNull(commits.get(partition.name()));
        }
    }
}
