package dev.weir.cluster.raft;

import dev.weir.log.LaneId;
import dev.weir.log.Member;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneFiles;
import dev.weir.log.lane.Storage;
import dev.weir.log.loop.Loop;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Readies a lane's directory for Raft. Blocks. */
public final class ReplicaDirectories {
    private ReplicaDirectories() {}

    public static boolean isReplica(LaneFiles files) {
        return Files.exists(files.vote());
    }

    /** A new, empty member, which its leader will fill. */
    public static void createEmpty(LaneFiles files, Storage storage) throws IOException {

        storage.disk().createDirectories(files.directory());
        VoteFile.create(storage.disk(), files.vote(), storage.salts().nextInt(1, Integer.MAX_VALUE), 0);
    }

    /**
     * Makes a lane of one node, new or used, the only member of a group. All that it holds goes into a checkpoint, since
     * its journal may name files that only this node has.
     */
    public static void found(LaneId id, LaneFiles files, int firstTerm, Storage storage, Loop loop) throws IOException {
        CompletableFuture<Integer> closed = Lane.open(id, files.directory(), false, storage, loop)
                .thenComposeAsync(ReplicaDirectories::checkpointAndClose, loop);
        try {
            VoteFile.create(
                    storage.disk(),
                    files.vote(),
                    Member.founder(storage.nodeId()).token(),
                    Math.max(firstTerm, closed.join()));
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
