package dev.weir.cluster.workarounds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.RaftVoter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReplicatorWatchTest {
    private static final RaftVoter FOLLOWER = RaftVoter.founder(2);

    private final ReplicatorWatch replicators = new ReplicatorWatch(Duration.ofSeconds(10));
    private final ReplicatorWatch.Traffic traffic = replicators.trafficTo(FOLLOWER, 1);
    private long term = 1;
    private Duration now = Duration.ZERO;

    @Test
    void heartbeatsAreEnoughOnlyForAFollowerThatLacksNothing() {
        assertThat(stallsIn(100, false, traffic::heartbeatSent)).isEmpty();
        assertThat(stallsIn(15, true, traffic::heartbeatSent)).containsExactly(10);
    }

    @Test
    void missingHeartbeatsAreAStall() {
        assertThat(stallsIn(15, false, () -> {})).containsExactly(10);
    }

    @Test
    void aLongCopyIsNoStallUntilNothingFollowsIt() {
        traffic.workSent();
        assertThat(stallsIn(100, true, traffic::heartbeatSent)).isEmpty();

        traffic.workEnded();
        assertThat(stallsIn(15, true, traffic::heartbeatSent)).containsExactly(11);
    }

    @Test
    void aFollowerThatRefusesEverythingIsNoStall() {
        assertThat(stallsIn(100, true, () -> {
                    traffic.heartbeatSent();
                    traffic.workSent();
                    traffic.workEnded();
                }))
                .isEmpty();
    }

    @Test
    void heartbeatsAndRetriesNeedNotFallInOneCheck() {
        assertThat(stallsIn(100, true, () -> {
                    if (now.toSeconds() % 6 == 0) {
                        traffic.heartbeatSent();
                    } else if (now.toSeconds() % 6 == 3) {
                        traffic.workSent();
                        traffic.workEnded();
                    }
                }))
                .isEmpty();
    }

    @Test
    void workLeftFromAnEarlierTermHidesNoStall() {
        traffic.workSent();
        term = 2;
        assertThat(stallsIn(15, true, replicators.trafficTo(FOLLOWER, term)::heartbeatSent))
                .containsExactly(10);
    }

    @Test
    void aPauseOfTheLeaderIsNoStall() {
        assertThat(stallsIn(3, true, () -> now = now.plusMinutes(1))).isEmpty();
    }

    @Test
    void silenceCountsAfreshAfterALostConnection() {
        assertThat(stallsIn(9, true, () -> {})).isEmpty();
        assertThat(replicators.findStalled(term, List.of(), member -> true, now.toNanos()))
                .isNull();
        assertThat(stallsIn(15, true, () -> {})).containsExactly(10);
    }

    /** The seconds, from 0, at which a stall is found. */
    private List<Integer> stallsIn(int seconds, boolean behind, Runnable eachSecond) {
        List<Integer> stalls = new ArrayList<>();
        for (int second = 0; second < seconds; second++) {
            eachSecond.run();
            if (FOLLOWER.equals(replicators.findStalled(term, List.of(FOLLOWER), member -> behind, now.toNanos()))) {
                stalls.add(second);
            }
            now = now.plusSeconds(1);
        }
        return stalls;
    }
}
