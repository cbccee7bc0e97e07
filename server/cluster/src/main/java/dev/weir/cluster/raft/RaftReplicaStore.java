package dev.weir.cluster.raft;

import dev.weir.log.LaneId;
import dev.weir.log.disk.DataDirectory;
import dev.weir.log.disk.Disk;
import dev.weir.log.lane.LaneFiles;
import dev.weir.log.loop.Loop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node's replicas as JRaft groups in its data directory. It serves other nodes' requests to those that are open. */
public final class RaftReplicaStore implements ReplicaStore {
    private final RaftHost host;
    private final DataDirectory directory;
    private final Function<LaneId, Loop> loops;
    private final Disk disk;
    private final Map<LaneId, RaftLane> open = new ConcurrentHashMap<>();

    public RaftReplicaStore(RaftHost host, DataDirectory directory, Function<LaneId, Loop> loops) {
        this.host = host;
        this.directory = directory;
        this.loops = loops;
        disk = host.storage().disk();
        RaftServer.serve(host.network(), host.blocking(), open::get);
    }

    /** A lane that has a journal and no vote is opened as its own first member. */
    @Override
    public void foundMetadata() throws IOException {
        disk.createDirectories(filesOf(LaneId.METADATA).journal());
    }

    @Override
    public Contents recover() throws IOException {
        Contents found = new Contents(new HashSet<>(), new HashSet<>());
        disk.createDirectories(directory.lanesDirectory());
        try (Stream<Path> entries = Files.list(directory.lanesDirectory())) {
            for (Path entry : entries.toList()) {
                String name = entry.getFileName().toString();
                if (name.endsWith(ReplicaDirectories.DROPPED_SUFFIX)) {
                    ReplicaDirectories.deleteTree(entry);
                } else if (name.matches("\\d{1,9}" + Pattern.quote(LaneFiles.SET_ASIDE_SUFFIX))) {
                    found.setAside().add(new LaneId(Integer.parseInt(name.substring(0, name.indexOf('.')))));
                } else if (name.matches("\\d{1,9}")) {
                    found.stored().add(new LaneId(Integer.parseInt(name)));
                }
            }
        }
        return found;
    }

    @Override
    public Replica open(LaneId lane, boolean founds, Replica.Listener listener) throws IOException {
        LaneFiles files = filesOf(lane);
        if (!ReplicaDirectories.isReplica(files)) {
            if (ReplicaDirectories.hasServedAlone(files) || founds) {
                ReplicaDirectories.found(lane, files, host.storage(), loops.apply(lane));
            } else {
                ReplicaDirectories.createEmpty(files, host.storage());
            }
        }
        return start(lane, null, listener);
    }

    @Override
    public Replica openAlone(LaneId lane, ForcedTerm term, Replica.Listener listener) throws IOException {
        return start(lane, term, listener);
    }

    private Replica start(LaneId lane, @Nullable ForcedTerm alone, Replica.Listener listener) throws IOException {
        RaftLane started = new RaftLane(host, lane, filesOf(lane), alone, loops.apply(lane), listener);
        open.put(lane, started);
        return started;
    }

    @Override
    public void close(LaneId lane) {
        Optional.ofNullable(open.remove(lane)).ifPresent(RaftLane::close);
    }

    @Override
    public void remove(LaneId lane) throws IOException {
        ReplicaDirectories.remove(filesOf(lane), disk);
    }

    @Override
    public Path setAside(LaneId lane) throws IOException {
        ReplicaDirectories.setAside(filesOf(lane), disk);
        return filesOf(lane).setAside().directory();
    }

    @Override
    public void discardSetAside(LaneId lane) throws IOException {
        LaneFiles files = filesOf(lane).setAside();
        if (Files.exists(files.directory())) {
            ReplicaDirectories.remove(files, disk);
        }
    }

    private LaneFiles filesOf(LaneId lane) {
        return new LaneFiles(directory.directoryOf(lane));
    }
}
