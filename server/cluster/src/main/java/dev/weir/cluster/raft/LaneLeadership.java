package dev.weir.cluster.raft;

import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.conf.Configuration;
import dev.weir.log.RaftVoter;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneReplica;
import dev.weir.log.loop.Loop;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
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

    private final RaftHost host;
    private final Loop loop;
    private final CompletableFuture<Node> node;
    private final VoteFile vote;
    private final RaftJournal journal;
    private final RaftLane.Listener listener;
    private volatile @Nullable Lane lane;
    private volatile List<RaftVoter> joining = List.of();
    private int lastTerm;
    private volatile long restUntilNanos = System.nanoTime();

    LaneLeadership(
            RaftHost host,
            Loop loop,
            CompletableFuture<Node> node,
            VoteFile vote,
            RaftJournal journal,
            RaftLane.Listener listener) {
        this.host = host;
        this.loop = loop;
        this.node = node;
        this.vote = vote;
        this.journal = journal;
        this.listener = listener;
    }

    @Nullable
    Lane lane() {
        return lane;
    }

    /** The voters of a change that is under way, or none. */
    public List<RaftVoter> joining() {
        return joining;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A node that failed to start leads nothing.
    void begin(LaneReplica replica, int term) {
        if (!node.isDone()) {
            // A group of one elects itself while it starts.
            node.thenRunAsync(() -> begin(replica, term), loop);
        } else if (term == lastTerm) {
            // A handover has failed, but its invitation may still be on its way.
            standAgain(term);
        } else if (replica.isOnline()) {
            end();
            lastTerm = term;
            journal.beginTerm(term);
            Lane led = replica.lead(term);
            lane = led;
            listener.led(led);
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
        restUntilNanos = System.nanoTime() + REST.toNanos();
        host.blocking().execute(() -> {
            if (node.join().isLeader() && vote.getTerm() == term) {
                RaftNodes.standAgain(node.join(), term);
            }
        });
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
        return System.nanoTime() - restUntilNanos < 0;
    }

    /** Stops taking work, lets what it has taken commit, and then invites the successor. So no outcome is unknown. */
    public void handOverTo(RaftVoter successor) {
        loop.execute(() -> {
            Lane led = lane;
            if (led != null) {
                LOG.debug("Handing {} over to node {}", led.id(), successor.node());
                resign();
                journal.whenDrained(() -> host.blocking().execute(() -> {
                    if (!node.join()
                            .transferLeadershipTo(RaftPeerIds.of(successor))
                            .isOk()) {
                        standAgain(led.leaderEpoch());
                    }
                }));
            }
        });
    }

    /** New members first catch up without a vote. A change that fails leaves all as it was. Blocks briefly. */
    public void changeVoters(List<RaftVoter> voters) {
        joining = voters;
        node.join().changePeers(new Configuration(RaftPeerIds.of(voters)), status -> joining = List.of());
    }

    /** Writes an entry that changes nothing. With it the followers learn at once how much has committed. */
    public void nudge() {
        loop.execute(() -> {
            Lane led = lane;
            if (led != null) {
                led.writeToFreeSpace(List.of(), outcome -> {});
            }
        });
    }
}
