package dev.weir.cluster.raft;

import static java.util.Objects.requireNonNull;

import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.Disk;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneFiles;
import dev.weir.log.lane.LaneStorage;
import dev.weir.log.loop.Loop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** Readies a lane's directory for Raft, and takes it away again. Blocks. */
final class ReplicaDirectories {
    static final String DROPPED_SUFFIX = ".dropped";

    private ReplicaDirectories() {}

    static boolean isReplica(LaneFiles files) {
        return Files.exists(files.vote());
    }

    /** Whether it holds a lane of one node. A replica that has lost its vote would fork the lane if it were taken for one. */
    static boolean hasServedAlone(LaneFiles files) throws DamagedFileException {
        if (Files.exists(files.incoming())) {
            throw new DamagedFileException(files.vote(), 0, "the file is missing");
        }
        return Files.exists(files.journal());
    }

    /** Keeps the files, for what is sound in them. Of two damaged replicas the earlier stays, which is the more complete. */
    static void setAside(LaneFiles files, Disk disk) throws IOException {
        if (Files.exists(files.setAside().directory())) {
            remove(files, disk);
        } else if (Files.exists(files.directory())) {
            rename(files.directory(), files.setAside().directory(), disk);
        }
    }

    /** A crash leaves all of the directory under its name, or none. */
    static void remove(LaneFiles files, Disk disk) throws IOException {
        Path dropped = files.directory().resolveSibling(files.directory().getFileName() + DROPPED_SUFFIX);
        rename(files.directory(), dropped, disk);
        deleteTree(dropped);
    }

    private static void rename(Path from, Path to, Disk disk) throws IOException {
        disk.rename(from, to);
        disk.syncDirectory(requireNonNull(to.getParent()));
    }

    static void deleteTree(Path root) throws IOException {
        try (Stream<Path> tree = Files.walk(root)) {
            for (Path entry : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(entry);
            }
        }
    }

    /** A new, empty member, which its leader will fill. */
    static void createEmpty(LaneFiles files, LaneStorage storage) throws IOException {

        storage.disk().createDirectories(files.directory());
        VoteFile.create(storage.disk(), files.vote(), storage.salts().nextInt(1, Integer.MAX_VALUE), 0);
    }

    /**
     * Makes a lane of one node, new or used, the only member of a group. All that it holds goes into a checkpoint, since
     * its journal may name files that only this node has.
     */
    static void found(LaneId id, LaneFiles files, LaneStorage storage, Loop loop) throws IOException {
        CompletableFuture<Integer> closed = Lane.open(id, files.directory(), false, storage, loop)
                .thenComposeAsync(ReplicaDirectories::checkpointAndClose, loop);
        try {
            VoteFile.create(
                    storage.disk(),
                    files.vote(),
                    RaftVoter.founder(storage.nodeId()).token(),
                    closed.join());
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof IOException cause ? cause : new IOException(failure.getCause());
        }
    }

    private static CompletableFuture<Integer> checkpointAndClose(Lane lane) {
        CompletableFuture<Integer> closed = new CompletableFuture<>();
        lane.replica()
                .checkpoint(saved -> lane.close(() -> {
                    lane.replica().closeFiles();
                    if (saved) {
                        closed.complete(lane.leaderEpoch());
                    } else {
                        closed.completeExceptionally(new IOException(lane.id() + " cannot write a checkpoint"));
                    }
                }));
        return closed;
    }
}
