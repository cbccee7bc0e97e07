package dev.weir.cluster.raft;

import dev.weir.broker.stats.ClusterFigures;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneReplica;
import dev.weir.log.table.TableCopy;
import java.io.IOException;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** This node's member of one lane's group, as the reconcile loop sees it. Callable from any thread but the lane's loop. */
public interface Replica {
    LaneId id();

    RaftVoter member();

    ReplicaStatus status();

    /** Null unless this node leads. */
    @Nullable
    LaneLeadership leadership();

    /** Whether it has had, since it was opened, all that a leader had committed when it first heard from one. */
    boolean hasCaughtUp();

    /** Of every replica, this one included, and empty unless this node leads. It does not wait for the disk. */
    List<ClusterFigures.ReplicaLag> lags();

    /** Blocks. */
    JournalEnd journalEnd() throws IOException;

    /** Its table as it would be if all of its journal were committed. Blocks. */
    TableCopy tableAtJournalEnd() throws IOException;

    boolean hasFailed();

    /** Null if its files are sound, as far as is known. */
    @Nullable
    ReplicaDamage damage();

    /** For while this node's disk hangs. It does nothing unless it leads, and the able nodes could elect another. */
    void stepDownWithoutDisk(IntPredicate isAble);

    /** Called on the lane's loop. */
    interface Listener {
        /** At the start, and again whenever a snapshot has replaced all that the last replica held. */
        void opened(LaneReplica replica);

        void becameLeader(Lane lane);

        void resigned(Lane lane);

        /** Whether followers serve fetches, which would otherwise learn of a commit only with the next entry or heartbeat. */
        default boolean followersRead() {
            return false;
        }
    }
}
