package dev.weir.embedded.storage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.broker.metadata.AdoptedMetadata;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.disk.DataDirectory;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.LocalDisk;
import dev.weir.log.lane.LaneFiles;
import dev.weir.log.lane.LaneSeed;
import dev.weir.log.partition.PartitionDescription;
import dev.weir.log.partition.PartitionDescription.Uploaded;
import dev.weir.nodesettings.ClusterSettings;
import dev.weir.settings.Settings;
import dev.weir.tier.AdoptionSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fills an empty data directory with the tiered topics of another cluster. It copies their objects into the folder of the new
 * cluster, so the two never share one. The lanes take their place last and in one step, so after a failure the directory is
 * still empty, and a second run copies only what is missing. Blocks.
 */
public final class TopicAdoption implements AutoCloseable {
    /** Clients may have seen later epochs than a description has. */
    private static final int TERM_MARGIN = 1000;

    private static final int COPIES_AT_ONCE = 4;
    private static final String STAGING = "adopting";

    private final Settings settings;
    private final AdoptionSource source;
    private final Disk disk = new LocalDisk();

    /** The settings are those of the new node, and must name the store. */
    public TopicAdoption(Settings settings) throws IOException {
        this.settings = settings;
        source = new AdoptionSource(settings);
    }

    /**
     * Changes nothing.
     *
     * @param cluster null for the only one in the store
     * @param topics empty for all
     */
    public AdoptionPlan plan(@Nullable String cluster, Set<String> topics) throws IOException {
        List<String> clusters = source.clusters();
        if (clusters.isEmpty()) {
            throw new IOException("The store describes no topics. Is it the right one?");
        }
        if (cluster == null ? clusters.size() > 1 : !clusters.contains(cluster)) {
            List<String> choices = new ArrayList<>();
            for (String each : clusters) {
                choices.add(summaryOf(each));
            }
            throw new IOException("Name one of the store's clusters with --cluster: " + String.join("; ", choices));
        }
        String chosen = requireNonNullElse(cluster, clusters.get(0));
        return new AdoptionPlan(chosen, source.read(chosen), source.partitionsWithObjects(chosen), topics);
    }

    /** A drill leaves a cluster with the same topics, which only its size and age tell from the real one. */
    private String summaryOf(String cluster) throws IOException {
        List<PartitionDescription> described = source.read(cluster).stream()
                .flatMap(found -> Stream.ofNullable(found.description()))
                .toList();
        List<Uploaded> segments =
                described.stream().flatMap(each -> each.segments().stream()).toList();
        return "%s has topics such as %s (%d bytes%s)"
                .formatted(
                        cluster,
                        described.stream()
                                .map(each -> each.topic().name())
                                .distinct()
                                .sorted()
                                .limit(5)
                                .collect(Collectors.joining(", ")),
                        segments.stream()
                                .mapToLong(each -> each.object().contentBytes())
                                .sum(),
                        segments.stream()
                                .map(each -> Instant.ofEpochMilli(each.agingSinceMillis()))
                                .max(Comparator.naturalOrder())
                                .map(time -> ", the newest from " + time)
                                .orElse(""));
    }

    /** The listener hears of the bytes of each object that is in place. */
    public void execute(AdoptionPlan plan, Path dataDir, long nowMillis, LongConsumer onCopied) throws IOException {
        Optional<Integer> nodeId = settings.get(ClusterSettings.NODE_ID);
        try (DataDirectory directory = DataDirectory.open(dataDir, nodeId.orElse(1))) {
            if (!directory.isEmpty() || directory.clusterId().equals(plan.cluster)) {
                throw new IOException(
                        "Data directory " + directory.path() + " has been used. Topics are adopted into an empty one");
            }
            if (nodeId.filter(id -> id != directory.nodeId()).isPresent()) {
                throw new IOException(
                        "Data directory %s belongs to node %d".formatted(directory.path(), directory.nodeId()));
            }
            Path staging = directory.path().resolve(STAGING);
            deleteTree(staging);
            Path lanes = staging.resolve("lanes");
            copyAll(
                    seedLanes(plan, lanes, directory.nodeId(), nowMillis),
                    plan.cluster,
                    directory.clusterId(),
                    staging,
                    onCopied);
            disk.rename(lanes, directory.lanesDirectory());
            deleteTree(staging);
            disk.syncDirectory(directory.path());
            directory.markUsed();
        }
    }

    /** Returns the objects that the lanes need, by their originals. */
    private Map<ArchivedObject, ArchivedObject> seedLanes(AdoptionPlan plan, Path lanes, int nodeId, long nowMillis)
            throws IOException {
        var metadata = new AdoptedMetadata(settings, nodeId);
        int term = TERM_MARGIN
                + plan.partitions.values().stream()
                        .mapToInt(PartitionDescription::leaderEpoch)
                        .max()
                        .orElse(0);
        Map<ArchivedObject, ArchivedObject> copies = new LinkedHashMap<>();
        Map<LaneId, List<PartitionId>> placed =
                plan.partitions.keySet().stream().collect(Collectors.groupingBy(metadata::laneOf));
        for (LaneId id : metadata.lanes()) {
            var files = new LaneFiles(lanes.resolve(Integer.toString(id.number())));
            try (var lane = new LaneSeed(disk, id, files, nodeId, metadata.holdsData(id) ? term : 1, nowMillis)) {
                if (id.equals(LaneId.METADATA)) {
                    lane.write(metadata.recordsOf(plan.topics, term, nowMillis));
                }
                for (PartitionId partition : placed.getOrDefault(id, List.of())) {
                    copies.putAll(lane.adopt(partition, requireNonNull(plan.partitions.get(partition))));
                }
                lane.commit();
            }
        }
        return copies;
    }

    private void copyAll(
            Map<ArchivedObject, ArchivedObject> copies, String from, String to, Path scratch, LongConsumer onCopied)
            throws IOException {
        ExecutorService threads = Executors.newFixedThreadPool(COPIES_AT_ONCE);
        Deque<Future<Long>> underWay = new ArrayDeque<>();
        try {
            for (Map.Entry<ArchivedObject, ArchivedObject> each : copies.entrySet()) {
                underWay.add(threads.submit(() -> {
                    source.copy(from, each.getKey(), to, each.getValue(), scratch);
                    return each.getKey().contentBytes();
                }));
            }
            while (!underWay.isEmpty()) {
                onCopied.accept(underWay.remove().get());
            }
        } catch (ExecutionException failure) {
            throw new IOException(
                    requireNonNull(failure.getCause()).getMessage()
                            + ". Nothing is adopted yet. Run the command again, and it goes on from there",
                    failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IOException("The adoption was interrupted", interrupted);
        } finally {
            underWay.forEach(copy -> copy.cancel(false));
            threads.shutdown();
            awaitEnd(threads);
        }
    }

    /** No copy may go on once the directory is unlocked. */
    private static void awaitEnd(ExecutorService threads) {
        try {
            threads.awaitTermination(1, TimeUnit.HOURS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static void deleteTree(Path root) throws IOException {
        if (Files.exists(root)) {
            try (Stream<Path> tree = Files.walk(root)) {
                for (Path entry : tree.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(entry);
                }
            }
        }
    }

    @Override
    public void close() {
        source.close();
    }
}
