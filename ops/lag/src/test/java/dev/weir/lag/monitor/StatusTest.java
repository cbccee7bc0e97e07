package dev.weir.lag.monitor;

import static dev.weir.lag.LagFigure.CATCH_UP_SECONDS;
import static dev.weir.lag.LagFigure.CONSUMPTION_RATE;
import static dev.weir.lag.LagFigure.LAG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lag.FigureValue;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.LagStatus;
import dev.weir.lag.LagSummary;
import dev.weir.lag.PartitionProduction;
import dev.weir.lag.source.GroupCommit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatusTest {
    private final FakeStream stream = new FakeStream();

    @ParameterizedTest
    @ValueSource(ints = {100, 500, 1000})
    void aHundredInAndEightyOutIsFallingBehind(int commitEveryMillis) {
        stream.run(9, 100, 80, commitEveryMillis);
        for (int second = 0; second < 300; second++) {
            stream.run(1, 100, 80, commitEveryMillis);
            assertThat(stream.summary().status()).as("second %d", second).isEqualTo(LagStatus.FALLING_BEHIND);
            assertThat(stream.figure(CATCH_UP_SECONDS)).isNull();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5, 9})
    void aReaderThatKeepsUpIsOkAnywhereBetweenItsCommits(int commitEverySeconds) {
        for (int second = 1; second < 200; second++) {
            stream.run(1, 100, 0, 1000);
            // It is always a little behind, so lag is never seen at 0.
            stream.committed = second % commitEverySeconds == 0 ? stream.end - 7 : stream.committed;
            assertThat(stream.summary().status()).as("second %d", second).isEqualTo(LagStatus.OK);
        }
    }

    @Test
    void aFasterReaderCatchesUpWhenItWasSaidTo() {
        stream.run(100, 100, 0, 1000);
        stream.run(50, 100, 200, 1000);
        assertThat(stream.summary().status()).isEqualTo(LagStatus.CATCHING_UP);
        assertThat(stream.figure(CATCH_UP_SECONDS)).isEqualTo(50);
        stream.run(49, 100, 200, 1000);
        assertThat(stream.figure(LAG)).isEqualTo(100);
        stream.run(1, 100, 200, 1000);
        assertThat(stream.summary().status()).isEqualTo(LagStatus.OK);
        assertThat(stream.figure(CATCH_UP_SECONDS)).isZero();
    }

    @Test
    void aLoneBurstIsNoTrend() {
        stream.run(60, 20, 20, 1000);
        stream.write(100_000);
        stream.run(1, 20, 20, 1000);
        assertThat(stream.summary().status()).isEqualTo(LagStatus.OK);
    }

    @Test
    void aReaderThatStopsFallsBehindAndThenStalls() {
        stream.run(60, 100, 100, 1000);
        stream.run(15, 100, 0, 1000);
        assertThat(stream.summary().status()).isEqualTo(LagStatus.FALLING_BEHIND);
        stream.run(50, 100, 0, 1000);
        assertThat(stream.summary().status()).isEqualTo(LagStatus.STALLED);
        assertThat(stream.summary().estimated()).isEmpty();
    }

    @Test
    void aStallThatWasNotWatchedIsMarkedAsAGuess() {
        stream.write(1);
        stream.sleep(Duration.ofHours(6));
        stream.restartMonitor();
        assertThat(stream.summary().status()).isEqualTo(LagStatus.STALLED);
        assertThat(stream.summary().estimated()).containsExactly("status");
    }

    @Test
    void anIdleReaderWithNothingLeftIsNeverStalled() {
        stream.run(10, 100, 100, 1000);
        stream.run(600, 0, 0, 1000);
        assertThat(stream.summary().status()).isEqualTo(LagStatus.OK);
    }

    @Test
    void anUnavailablePartitionHasNoFiguresAndSaysWhy() {
        stream.run(10, 100, 80, 1000);
        stream.fault = "the partition has no leader";
        LagReport report = stream.report();
        assertThat(report.rows())
                .containsExactly(new LagRow("readers", "events", 0, 800L, null, LagSummary.unknown(stream.fault)));
        assertThat(report.production()).containsExactly(new PartitionProduction("events", 0, null, null, stream.fault));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5, 10, 15})
    void aReaderThatIsTwentySecondsBehindIsNotOkHoweverSeldomItIsSampled(int sampleEverySeconds) {
        for (int second = 1; second <= 120; second++) {
            stream.sleep(Duration.ofSeconds(1));
            stream.write(100);
            stream.committed = Math.max(0, stream.end - 2000);
            if (second % sampleEverySeconds == 0) {
                stream.sample();
            }
        }

        assertThat(stream.summary().status()).isEqualTo(LagStatus.FALLING_BEHIND);
    }

    @Test
    void aReaderThatCommitsEveryTwentySecondsIsOkBetweenThem() {
        stream.run(40, 100, 100, 20_000);
        for (int second = 1; second < 100; second++) {
            stream.run(1, 100, 0, 1000);
            stream.committed = second % 20 == 0 ? stream.end : stream.committed;
            assertThat(stream.summary().status()).as("second %d", second).isEqualTo(LagStatus.OK);
        }
    }

    @Test
    void aCommitPastTheEndStaysSoUntilTheLogReachesIt() {
        stream.write(10);
        stream.committed = 11;
        assertThat(stream.summary().status()).isEqualTo(LagStatus.PAST_END);

        stream.write(1);
        assertThat(stream.summary().status()).isEqualTo(LagStatus.OK);
    }

    @Test
    void aGroupWithoutACommitCouldReadAllThatIsKept() {
        stream.committed = GroupCommit.NONE;
        assertThat(stream.summary().get(LAG)).isEqualTo(FigureValue.ZERO);

        stream.write(500);
        stream.start = 100;
        stream.sleep(Duration.ofSeconds(90));

        LagSummary total = stream.report().byGroup().get(0).summary();
        assertThat(total.status()).isEqualTo(LagStatus.NO_COMMIT);
        assertThat(total.get(LAG)).isEqualTo(FigureValue.estimate(400));
        assertThat(total.secondsBehind()).isEqualTo(FigureValue.estimate(90));
    }

    /** The status after each second, with 100 records written in each, and a commit at the end of each round. */
    private List<LagStatus> commitSeldom(int rounds, int everySeconds, int readPerSecond) {
        List<LagStatus> seen = new ArrayList<>();
        for (int second = 1; second <= rounds * everySeconds; second++) {
            stream.sleep(Duration.ofSeconds(1));
            stream.write(100);
            if (second % everySeconds == 0) {
                stream.committed = Math.min(stream.end - 7, stream.committed + (long) everySeconds * readPerSecond);
            }
            seen.add(stream.summary().status());
        }
        return seen;
    }

    @ParameterizedTest
    @CsvSource({"30,true", "60,true", "60,false", "61,false", "600,true", "600,false"})
    void aReaderThatCommitsSeldomAndKeepsUpIsOkOnceItsPaceIsKnown(int everySeconds, boolean hasMembers) {
        stream.hasMembers = hasMembers;
        commitSeldom(3, everySeconds, 1000);

        assertThat(commitSeldom(3, everySeconds, 1000)).containsOnly(LagStatus.OK);
        assertThat(commitSeldom(2, everySeconds + 5, 1000)).containsOnly(LagStatus.OK);
        assertThat(stream.figure(CONSUMPTION_RATE)).isEqualTo(100);
    }

    @Test
    void aSeldomCommitterIsOkAgainAfterAQuietSpell() {
        commitSeldom(3, 60, 1000);
        stream.run(60, 0, 1000, 60_000);
        stream.run(3600, 0, 0, 1000);

        assertThat(commitSeldom(3, 60, 1000)).containsOnly(LagStatus.OK);
    }

    @ParameterizedTest
    @CsvSource({"80,FALLING_BEHIND", "120,CATCHING_UP"})
    void aSeldomCommitterWithABacklogIsJudgedFromCommitToCommit(int readPerSecond, LagStatus expected) {
        stream.run(600, 100, 0, 1000);
        commitSeldom(3, 60, readPerSecond);

        assertThat(commitSeldom(3, 60, readPerSecond)).containsOnly(expected);
        assertThat(stream.figure(CONSUMPTION_RATE)).isEqualTo(readPerSecond);
    }

    @Test
    void aSeldomCommitterThatStopsIsStalledOnceItsCommitIsOverdue() {
        commitSeldom(4, 60, 1000);
        stream.run(75, 100, 0, 1000);

        assertThat(commitSeldom(1, 600, 0)).containsOnly(LagStatus.STALLED);
        assertThat(stream.figure(CONSUMPTION_RATE)).isZero();
    }

    @Test
    void aSeldomCommitterWhoseMembersHaveLeftIsNotWaitedFor() {
        commitSeldom(4, 600, 1000);
        stream.hasMembers = false;
        stream.run(65, 100, 0, 1000);

        assertThat(stream.summary().status()).isEqualTo(LagStatus.STALLED);
    }

    @ParameterizedTest
    @CsvSource({"1,300,0", "3,300,1", "3,1000,0"})
    void outagesAreNotTakenForAPace(int outages, int outageSeconds, int quickCommitsSince) {
        commitSeldom(10, 5, 1000);
        commitSeldom(outages, outageSeconds, 1000);
        commitSeldom(quickCommitsSince, 5, 1000);
        stream.run(65, 100, 0, 1000);

        assertThat(stream.summary().status()).isEqualTo(LagStatus.STALLED);
    }

    @Test
    void aQuietTopicIsNotTakenForAPace() {
        for (int burst = 0; burst < 5; burst++) {
            // The offset that it leaves unread stands for a marker.
            stream.run(300, 0, 0, 1000);
            commitSeldom(1, 3, 1000);
        }
        stream.run(65, 100, 0, 1000);

        assertThat(stream.summary().status()).isEqualTo(LagStatus.STALLED);
    }
}
