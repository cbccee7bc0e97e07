package dev.weir.cluster.workarounds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LeaderLeaseTest {
    private static final List<RaftVoter> VOTERS =
            List.of(RaftVoter.founder(1), RaftVoter.founder(2), RaftVoter.founder(3));

    private long nowMillis;

    private LeaderLease leaseOf(int node, double clockRate) {
        return new LeaderLease(
                VOTERS.get(node - 1), () -> new RaftVoters(VOTERS, List.of()), Duration.ofSeconds(1), () ->
                        (long) (nowMillis * 1e6 * clockRate));
    }

    /** Node 1 leads, node 3 is cut off from it and wants to be elected, and node 2 is the majority of both. */
    @Property(tries = 300)
    void noVoteIsGivenWhileTheOldLeaderStillAnswers(@ForAll long seed) {
        Random random = new Random(seed);
        nowMillis = 0;
        LeaderLease leader = leaseOf(1, 0.95 + random.nextDouble(0.1));
        double rate = 0.95 + random.nextDouble(0.1);
        LeaderLease follower = leaseOf(2, rate);
        Queue<Long> asked = new ArrayDeque<>();
        Queue<Long> answered = new ArrayDeque<>();
        boolean voted = false;
        for (int step = 0; step < 300; step++) {
            nowMillis += random.nextInt(60);
            switch (random.nextInt(12)) {
                case 0, 1 -> asked.add(leader.now());
                case 2, 3 -> {
                    Long sentAt = asked.poll();
                    // Once it has voted, Raft itself refuses the old term.
                    if (sentAt != null && !voted && follower.heardFrom(VOTERS.get(0), 1)) {
                        answered.add(sentAt);
                    }
                }
                case 4, 5 ->
                    Optional.ofNullable(answered.poll()).ifPresent(sentAt -> leader.answered(VOTERS.get(1), 1, sentAt));
                case 6 -> follower = random.nextInt(10) == 0 ? leaseOf(2, rate) : follower;
                default -> voted |= follower.allowsElecting(VOTERS.get(2), 2, false);
            }
            assertThat(voted && leader.isHeld()).isFalse();
        }
    }

    @Test
    void aMajoritysAnswerHoldsForMostOfATimeoutOrUntilASuccessorIsInvited() {
        LeaderLease leader = leaseOf(1, 1);
        assertThat(leader.isHeld()).isFalse();
        leader.answered(VOTERS.get(1), 1, leader.now());
        nowMillis = 799;
        assertThat(leader.isHeld()).isTrue();
        nowMillis = 800;
        assertThat(leader.isHeld()).isFalse();

        leader.surrender(1);
        leader.answered(VOTERS.get(1), 1, leader.now());
        assertThat(leader.isHeld()).isFalse();
    }
}
