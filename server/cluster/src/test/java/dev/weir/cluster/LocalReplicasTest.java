package dev.weir.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.host.NodeParts;
import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.shard.ShardGroup;
import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.cluster.raft.RaftHost;
import dev.weir.cluster.raft.RaftLane;
import dev.weir.cluster.view.ClusterView;
import dev.weir.log.LaneId;
import dev.weir.log.disk.DataDirectory;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskSpace;
import dev.weir.log.disk.LocalDisk;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneLimits;
import dev.weir.log.lane.LaneReplica;
import dev.weir.log.lane.LaneStorage;
import dev.weir.log.lane.ScrubSchedule;
import dev.weir.log.loop.ByteRateLimiter;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.segment.FileCache;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LocalReplicasTest {
    private static final int SELF = 1;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final ShardGroup shards = new ShardGroup(1, InstantSource.system());
    private final PeerNetwork network = new PeerNetwork(SELF, 1, Duration.ofSeconds(3), threads, null, null);
    private final Queue<LaneId> opened = new ConcurrentLinkedQueue<>();
    private final Semaphore jobsEnded = new Semaphore(0);

    @TempDir
    Path path;

    @AfterEach
    void stop() {
        network.close();
        shards.close();
        threads.shutdown();
    }

    /** A second opening would recover the journal, and so remove files from under the first. */
    @Test
    void aLaneThatFinishesOpeningWhileTheLayoutIsFollowedIsNotOpenedAgain() throws IOException {
        List<LaneId> lanes = IntStream.rangeClosed(1, 5).mapToObj(LaneId::new).toList();
        try (DataDirectory directory = DataDirectory.open(path, SELF);
                LocalReplicas replicas = replicasIn(directory)) {
            for (LaneId lane : lanes) {
                ClusterView view = slowToFollow(lane);
                while (!jobsEnded.tryAcquire()) {
                    replicas.follow(view);
                }
            }
        }

        assertThat(opened).containsExactlyElementsOf(lanes);
    }

    /** Finding this node takes so long that the opening is all but sure to end meanwhile. */
    private static ClusterView slowToFollow(LaneId lane) {
        List<Integer> nodes = new ArrayList<>(Collections.nCopies(1_000_000, 2));
        nodes.add(SELF);
        var record = new LaneRecord(lane, LaneRecord.Role.DATA, 2, nodes, false, 0);
        return new ClusterView(ClusterLayout.EMPTY.with(record), Map.of(), Set.of());
    }

    private LocalReplicas replicasIn(DataDirectory directory) throws IOException {
        Disk disk = new LocalDisk();
        LaneStorage storage = new LaneStorage(
                disk,
                new DiskSpace(disk, path, 0),
                new FileCache(disk, 8, threads),
                threads,
                new Random(1),
                LaneLimits.of(1 << 24, 1 << 20),
                ScrubSchedule.of(1 << 20, 3_600_000),
                SELF,
                null,
                StateBudget.unlimited());
        var identity = new NodeIdentity("replicas", SELF, "127.0.0.1", 0, null);
        return new LocalReplicas(
                new NodeParts(null, directory, storage, shards, identity, 0, () -> 0),
                new RaftHost(
                        "replicas",
                        storage,
                        network,
                        threads,
                        Duration.ofSeconds(60),
                        1 << 24,
                        new ByteRateLimiter(1),
                        () -> false),
                this::listenerFor,
                jobsEnded::release);
    }

    private RaftLane.Listener listenerFor(LaneId id) {
        opened.add(id);
        return new RaftLane.Listener() {
            @Override
            public void opened(LaneReplica replica) {}

            @Override
            public void led(Lane lane) {}

            @Override
            public void resigned(Lane lane) {}
        };
    }
}
