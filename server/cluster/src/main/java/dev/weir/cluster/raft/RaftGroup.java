package dev.weir.cluster.raft;

import dev.weir.log.RaftVoter;
import java.util.List;

/** What a leader asks of consensus. The simulator's model of JRaft answers the same. Each call may block briefly. */
interface RaftGroup {
    /** Ends the term and stands for the next, if this member still leads it. */
    void standAgain(int term);

    /** Returns false if it could not begin. */
    boolean transferLeadership(RaftVoter successor);

    /** The action runs on any thread once the change has ended, in whatever way. */
    void changeVoters(List<RaftVoter> voters, Runnable done);
}
