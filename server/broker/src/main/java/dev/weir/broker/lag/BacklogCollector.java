package dev.weir.broker.lag;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.catalog.TopicPolicy;
import dev.weir.lag.source.ClusterPositions;
import dev.weir.log.archive.StoreUnavailableException;
import dev.weir.log.lane.Lane;
import dev.weir.log.partition.BacklogSearch;
import dev.weir.log.partition.PartitionLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the records on either side of a collector's commits, and brings its log ends up to date with them. */
final class BacklogCollector {
    private static final Logger LOG = LoggerFactory.getLogger(BacklogCollector.class);

    private static final int ATTEMPTS = 8;

    private final PositionCollector collector;
    private final Map<TopicPartition, Set<Long>> commits;
    private final Map<TopicPartition, PartitionBacklogs> earlier;
    private final Map<TopicPartition, PartitionBacklogs> findings = ClusterPositions.newPartitionMap();

    /** A partition as its loop saw it. There is no search if the earlier findings still hold. */
    private record Snapshot(
            HostedPartition partition,
            PartitionBounds bounds,
            long nanos,
            @Nullable BacklogSearch search) {}

    private record Failure(HostedPartition partition, IOException cause) {}

    private BacklogCollector(PositionCollector collector, Map<TopicPartition, PartitionBacklogs> earlier) {
        this.collector = collector;
        this.earlier = earlier;
        commits = collector.positions().committedOffsets();
    }

    /** Blocks. A partition that cannot be searched leaves the collector's logs. */
    static Map<TopicPartition, PartitionBacklogs> collect(
            PositionCollector collector, Map<TopicPartition, PartitionBacklogs> earlier) {
        BacklogCollector search = new BacklogCollector(collector, earlier);
        collector.byLane.forEach(search::searchLane);
        return search.findings;
    }

    private void searchLane(Lane lane, List<HostedPartition> partitions) {
        List<HostedPartition> read = partitions.stream()
                .filter(partition -> commits.containsKey(partition.name()))
                .toList();
        List<Failure> failures = trySearch(lane, read);
        // A delete or a compaction may have taken a file from under a snapshot.
        for (int attempts = 1; attempts < ATTEMPTS && !failures.isEmpty(); attempts++) {
            failures = trySearch(lane, failures.stream().map(Failure::partition).toList());
        }
        failures.forEach(this::dropPartition);
        for (HostedPartition partition : read) {
            // It has failed, or was deleted meanwhile.
            if (!findings.containsKey(partition.name())) {
                collector.noteAbsent(partition, lane);
            }
        }
    }

    private List<Failure> trySearch(Lane lane, List<HostedPartition> partitions) {
        List<Failure> failures = new ArrayList<>();
        PartitionVisits.forEachPartition(
                lane, partitions, (hosted, log) -> snapshotOf(hosted, log, lane), snapshots -> {
                    for (Snapshot snapshot : snapshots) {
                        try {
                            search(snapshot);
                        } catch (IOException cause) {
                            failures.add(new Failure(snapshot.partition(), cause));
                        }
                    }
                });
        return failures;
    }

    /** Runs on the partition's loop, while the monitor's thread waits. */
    private Snapshot snapshotOf(HostedPartition partition, PartitionLog log, Lane lane) {
        TopicPolicy policy = partition.topic().policy();
        PartitionBounds bounds = PartitionBounds.of(partition, log, lane);
        PartitionBacklogs last = earlier.get(partition.name());
        boolean unchanged = last != null && last.areValidFor(bounds, commitsOf(partition));
        return new Snapshot(
                partition,
                bounds,
                lane.loop().nowNanos(),
                unchanged ? null : new BacklogSearch(log, policy.retention(), policy.rollPolicy(), lane.time()));
    }

    private void search(Snapshot snapshot) throws IOException {
        HostedPartition partition = snapshot.partition();
        try (BacklogSearch search = snapshot.search()) {
            findings.put(
                    partition.name(),
                    search == null
                            ? requireNonNull(earlier.get(partition.name()))
                            : PartitionBacklogs.search(snapshot.bounds(), search, commitsOf(partition)));
        }
        collector.updateEnd(partition, snapshot.bounds(), snapshot.nanos());
    }

    private void dropPartition(Failure failure) {
        TopicPartition partition = failure.partition().name();
        if (!(failure.cause() instanceof StoreUnavailableException)) {
            LOG.warn(
                    "Cannot work out the lag in {}: {}",
                    partition,
                    failure.cause().toString());
        }
        collector.unavailable.put(
                partition, "the log cannot be read: " + failure.cause().getMessage());
    }

    private Set<Long> commitsOf(HostedPartition partition) {
        return requireNonNull(commits.get(partition.name()));
    }
}
