package dev.weir.broker.audit;

import dev.weir.broker.metadata.LaneLayout;
import dev.weir.log.LaneId;
import dev.weir.log.disk.DataDirectory;
import dev.weir.log.disk.DryRunDisk;
import dev.weir.log.lane.LaneAudit;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a check of a whole data directory found.
 *
 * @param lanes in rising order
 */
public record StorageAudit(String clusterId, int nodeId, List<Finding> lanes) {
    /** One lane. Each of its problems names a file. */
    public record Finding(int lane, int segments, long segmentBytes, List<String> problems) {}

    /**
     * Changes nothing, and keeps a node from starting meanwhile. Throws if the directory is in use, or is none of Weir's.
     *
     * @param onRead told the size of each segment once it has been read
     */
    public static StorageAudit of(Path dataDir, LongConsumer onRead) throws IOException {
        try (DataDirectory directory = DataDirectory.openToRead(dataDir)) {
            return of(directory, onRead);
        }
    }

    static StorageAudit of(DataDirectory directory, LongConsumer onRead) throws IOException {
        LaneAudit metadata = new LaneAudit(directory, LaneId.METADATA, onRead);
        Set<Integer> others = lanesIn(directory);
        // A replica's checkpoint may be older than the last move of a lane.
        if (!directory.isClustered()) {
            LaneLayout.usedLanes(metadata::forEachTableEntry).forEach(lane -> others.add(lane.number()));
        }
        others.remove(LaneId.METADATA.number());

        List<Finding> lanes =
                new ArrayList<>(List.of(findingOf(LaneId.METADATA.number(), metadata, directory.identityProblems())));
        others.forEach(
                lane -> lanes.add(findingOf(lane, new LaneAudit(directory, new LaneId(lane), onRead), List.of())));
        return new StorageAudit(directory.clusterId(), directory.nodeId(), List.copyOf(lanes));
    }

    public List<String> problems() {
        return lanes.stream().flatMap(lane -> lane.problems().stream()).toList();
    }

    static Set<Integer> lanesIn(DataDirectory directory) throws IOException {
        return new DryRunDisk()
                .list(directory.lanesDirectory()).keySet().stream()
                        .filter(name -> name.matches("\\d{1,9}"))
                        .map(Integer::valueOf)
                        .collect(Collectors.toCollection(TreeSet::new));
    }

    private static Finding findingOf(int lane, LaneAudit audit, List<IOException> more) {
        List<String> problems = Stream.concat(more.stream(), audit.problems().stream())
                .map(StorageAudit::describe)
                .toList();
        return new Finding(lane, audit.segments(), audit.segmentBytes(), problems);
    }

    /** The JDK's message for such a file is only its name. */
    private static String describe(IOException problem) {
        return problem instanceof AccessDeniedException
                ? "cannot read " + problem.getMessage() + ": permission denied"
                : String.valueOf(problem.getMessage());
    }
}
