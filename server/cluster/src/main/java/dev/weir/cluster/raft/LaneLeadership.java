package dev.weir.cluster.raft;

import dev.weir.cluster.workarounds.CatchUpNudge;
import dev.weir.cluster.workarounds.LeaderLease;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneReplica;
import dev.weir.log.loop.Loop;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The terms in which this node serves a lane, and what only a leader can do. Its public methods are callable from any
 * thread; the rest belongs to the lane's loop. A term is served once: whatever ends the service also ends the term.
 */
public final class LaneLeadership {
    private static final Logger LOG = LoggerFactory.getLogger(LaneLeadership.class);

    private static final Duration REST = Duration.ofSeconds(15);

    private final Executor blocking;
    private final Loop loop;
    private final CompletableFuture<RaftGroup> group;
    private final LeaderLease lease;
    private final RaftJournal journal;
    private final Replica.Listener listener;
    private volatile @Nullable Lane lane;
    private volatile List<RaftVoter> joining = List.of();
    private int lastTerm;
    private volatile long restUntilNanos;

    LaneLeadership(
            Executor blocking,
            Loop loop,
            CompletableFuture<RaftGroup> group,
            LeaderLease lease,
            RaftJournal journal,
            Replica.Listener listener) {
        this.blocking = blocking;
        this.loop = loop;
        this.group = group;
        this.lease = lease;
        this.journal = journal;
        this.listener = listener;
        restUntilNanos = loop.nowNanos();
    }

    /** Null unless the lane is being served. */
    @Nullable
    Lane onlineLane() {
        Lane led = lane;
        return led != null && led.isOnline() ? led : null;
    }

    /** The voters of a change that is under way, or none. */
    public List<RaftVoter> joining() {
        return joining;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A node that failed to start leads nothing.
    void begin(LaneReplica replica, int term) {
        if (!group.isDone()) {
            // A group of one elects itself while it starts.
            group.thenRunAsync(() -> begin(replica, term), loop);
        } else if (term == lastTerm) {
            // A handover has failed, but its invitation may still be on its way.
            standAgain(term);
        } else if (replica.isOnline()) {
            end();
            lastTerm = term;
            journal.beginTerm(term);
            Lane led = replica.lead(term, lease::isHeld);
            lane = led;
            listener.becameLeader(led);
        }
    }

    void end() {
        resign();
        journal.abandonAll();
    }

    private void resign() {
        Lane led = lane;
        if (led != null) {
            lane = null;
            led.resign();
            listener.resigned(led);
        }
    }

    void giveUp(int term) {
        if (term == lastTerm) {
            boolean wasServing = lane != null;
            end();
            if (wasServing) {
                standAgain(term);
            }
        }
    }

    /** Ends the term even if it is not served, as when its first entry cannot commit. */
    void restart(int term) {
        if (term == lastTerm) {
            end();
        }
        standAgain(term);
    }

    private void standAgain(int term) {
        restUntilNanos = loop.nowNanos() + REST.toNanos();
        blocking.execute(() -> group.join().standAgain(term));
    }

    /**
     * A follower stops taking records when its disk is nearly gone, and a delete behind them could not then
     * commit. So appends end while a majority still has its floor. These are the nodes that lack the room, or none.
     */
    public void refuseAppendsFor(List<Integer> fullNodes) {
        Lane led = lane;
        if (led != null && led.noteReplicasFull(!fullNodes.isEmpty()) && !fullNodes.isEmpty()) {
            LOG.warn(
                    "{} refuses writes, and serves reads and deletes, while the disks of nodes {} are full",
                    led.id(),
                    fullNodes);
        }
    }

    public void notePeersUpgraded(boolean upgraded) {
        Lane led = lane;
        if (led != null) {
            led.notePeersUpgraded(upgraded);
        }
    }

    /** Whether a term has lately ended badly, such as by a failed handover, so that another should not be risked yet. */
    public boolean needsRest() {
        return loop.nowNanos() - restUntilNanos < 0;
    }

    /** Stops taking work, lets what it has taken commit, and then invites the successor. So no outcome is unknown. */
    public void handOverTo(RaftVoter successor) {
        loop.execute(() -> {
            Lane led = lane;
            if (led != null) {
                LOG.debug("Handing {} over to node {}", led.id(), successor.node());
                resign();
                journal.whenDrained(() -> blocking.execute(() -> {
                    if (!group.join().transferLeadership(successor)) {
                        standAgain(led.leaderEpoch());
                    }
                }));
            }
        });
    }

    /** A change is under way before the log shows it, and no node may take the lane for settled then. */
    RaftVoters withChangeUnderWay(Supplier<RaftVoters> logged) {
        // In this order, since the log shows the change before it ends.
        List<RaftVoter> coming = joining;
        RaftVoters members = logged.get();
        return members.former().isEmpty() ? new RaftVoters(members.voters(), coming) : members;
    }

    /** New members first catch up without a vote. A change that fails leaves all as it was. Blocks briefly. */
    public void changeVoters(List<RaftVoter> voters) {
        joining = voters;
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        loop.execute(() -> CatchUpNudge.writeUntil(ended, loop, this::writeEmptyEntry));
        group.join().changeVoters(voters, () -> {
            joining = List.of();
            ended.complete(true);
        });
    }

    private void writeEmptyEntry() {
        Lane led = lane;
        if (led != null) {
            led.writeToFreeSpace(List.of(), outcome -> {});
        }
    }
}
