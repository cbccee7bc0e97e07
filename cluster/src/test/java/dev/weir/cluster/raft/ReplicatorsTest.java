package dev.weir.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.Member;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReplicatorsTest {
    private static final Member FOLLOWER = Member.founder(2);

    private final Replicators replicators = new Replicators(Duration.ofSeconds(10));
    private Duration now = Duration.ZERO;

    @Test
    void heartbeatsAreEnoughOnlyForAFollowerThatLacksNothing() {
        assertThat(stallsIn(100, false, this::heartbeat)).isEmpty();
        assertThat(stallsIn(15, true, this::heartbeat)).containsExactly(10);
    }

    @Test
    void missingHeartbeatsAreAStall() {
        assertThat(stallsIn(15, false, () -> {})).containsExactly(10);
    }

    @Test
    void aLongCopyIsNoStallUntilNothingFollowsIt() {
        replicators.workSent(FOLLOWER);
        assertThat(stallsIn(100, true, this::heartbeat)).isEmpty();

        replicators.workEnded(FOLLOWER);
        assertThat(stallsIn(15, true, this::heartbeat)).containsExactly(11);
    }

    @Test
    void aFollowerThatRefusesEverythingIsNoStall() {
        assertThat(stallsIn(100, true, () -> {
                    heartbeat();
                    replicators.workSent(FOLLOWER);
                    replicators.workEnded(FOLLOWER);
                }))
                .isEmpty();
    }

    @Test
    void aPauseOfTheLeaderIsNoStall() {
        assertThat(stallsIn(3, true, () -> now = now.plusMinutes(1))).isEmpty();
    }

    @Test
    void silenceCountsAfreshAfterALostConnection() {
        assertThat(stallsIn(9, true, () -> {})).isEmpty();
        assertThat(replicators.findStalled(List.of(), member -> true, now.toNanos()))
                .isNull();
        assertThat(stallsIn(15, true, () -> {})).containsExactly(10);
    }

    private void heartbeat() {
        replicators.heartbeatSent(FOLLOWER);
    }

    /** The seconds, from 0, at which a stall is found. */
    private List<Integer> stallsIn(int seconds, boolean behind, Runnable eachSecond) {
        List<Integer> stalls = new ArrayList<>();
        for (int second = 0; second < seconds; second++) {
            eachSecond.run();
            if (FOLLOWER.equals(replicators.findStalled(List.of(FOLLOWER), member -> behind, now.toNanos()))) {
                stalls.add(second);
            }
            now = now.plusSeconds(1);
        }
        return stalls;
    }
}
