package dev.weir.lag.monitor;

import static dev.weir.lag.LagFigure.CONSUMPTION_RATE;
import static dev.weir.lag.LagFigure.PRODUCTION_RATE;
import static dev.weir.lag.LagFigure.RETENTION_HEADROOM_SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weir.lag.FigureValue;
import dev.weir.lag.LagStatus;
import dev.weir.lag.source.CommitBacklog;
import dev.weir.lag.source.GroupCommit;
import java.time.Duration;
import java.util.Random;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RatesTest {
    private final FakeStream stream = new FakeStream();

    private FigureValue partitionRate() {
        return stream.report().production().get(0).rate();
    }

    @Test
    void thereIsNoRateUntilTimeHasPassed() {
        stream.write(1_000_000);
        stream.sleep(Duration.ofMillis(10));
        assertThat(partitionRate()).isNull();
        assertThat(stream.figure(CONSUMPTION_RATE)).isNull();
    }

    @Test
    void lateAndSkippedCollectionsGiveNoSpike() {
        Random random = new Random(1);
        for (int collection = 0; collection < 300; collection++) {
            int tenths = collection == 0 ? 10 : 1 + random.nextInt(random.nextInt(10) == 0 ? 6000 : 30);
            stream.sleep(Duration.ofMillis(100L * tenths));
            stream.write(10L * tenths);
            stream.committed += 8L * tenths;
            assertThat(partitionRate().value()).isCloseTo(100, within(1e-6));
            assertThat(stream.figure(CONSUMPTION_RATE)).isCloseTo(80, within(1e-6));
        }
    }

    @Test
    void aPartitionThatComesFromAnotherLeaderDoesNotCountAsNew() {
        stream.isNew = true;
        stream.fault = "another node leads it";
        stream.run(5, 100_000, 0, 1000);
        stream.fault = null;
        stream.run(3, 100, 0, 1000);

        assertThat(partitionRate()).isEqualTo(FigureValue.exact(100));
    }

    @Test
    void idlenessTakesNoSamplesAndDoesNotDiluteTheNextBurst() {
        stream.run(3600, 0, 0, 1000);
        assertThat(stream.looks).isEqualTo(1);

        stream.run(15, 200, 200, 1000);

        assertThat(partitionRate()).isEqualTo(FigureValue.exact(100));
    }

    @Test
    void aStepOfTheWallClockChangesNoRate() {
        stream.run(40, 100, 100, 1000);
        stream.wallClockStepMillis = -3_600_000;
        stream.run(5, 100, 100, 1000);
        assertThat(stream.figure(PRODUCTION_RATE)).isEqualTo(100);
    }

    @Test
    void aRestartDoesNotCountTheLogAsNew() {
        stream.write(5_000_000);
        stream.committed = stream.end;
        stream.restartMonitor();
        stream.run(2, 100, 100, 1000);
        assertThat(partitionRate()).isEqualTo(FigureValue.exact(100));
        assertThat(stream.figure(CONSUMPTION_RATE)).isEqualTo(100);
    }

    @ParameterizedTest
    @ValueSource(longs = {10, 1_000_000})
    void aRecreatedTopicStartsAfreshWhetherItIsShorterOrLonger(long records) {
        stream.run(40, 100, 100, 1000);
        stream.recreate();
        stream.write(records);
        stream.sleep(Duration.ofSeconds(1));
        assertThat(partitionRate()).isNull();
        stream.run(3, 20, 0, 1000);
        assertThat(partitionRate()).isEqualTo(FigureValue.exact(20));
    }

    @Test
    void soDoesOneThatHasNoIdToTellItBy() {
        stream.run(40, 100, 100, 1000);
        Uuid id = stream.topicId;
        stream.recreate();
        stream.topicId = id;
        stream.run(4, 20, 0, 1000);
        assertThat(partitionRate()).isEqualTo(FigureValue.exact(20));
    }

    @Test
    void aTopicThatIsKnownToHaveBegunEmptyHasARateAtOnce() {
        stream.run(40, 100, 100, 1000);
        stream.recreate();
        stream.isNew = true;
        stream.sleep(Duration.ofSeconds(2));
        stream.write(50);
        assertThat(partitionRate()).isEqualTo(FigureValue.exact(25));
    }

    @Test
    void aBurstAfterAQuietDayCountsForOneWindow() {
        stream.run(86_400, 0, 0, 1000);
        stream.write(3000);
        stream.run(1, 0, 0, 1000);
        assertThat(partitionRate()).isEqualTo(FigureValue.exact(100));
        stream.run(31, 0, 0, 1000);
        assertThat(partitionRate()).isEqualTo(FigureValue.ZERO);
    }

    @Test
    void steppingOverDeletedRecordsIsNotConsumption() {
        stream.write(1_000_000);
        stream.start = 999_900;
        stream.run(40, 0, 0, 1000);
        stream.committed = 999_930;
        assertThat(stream.figure(CONSUMPTION_RATE)).isEqualTo(1);
    }

    @Test
    void aRewindStartsConsumptionAfresh() {
        stream.run(40, 100, 100, 1000);
        stream.committed = 0;
        stream.sample();
        stream.run(5, 100, 200, 1000);
        assertThat(stream.figure(CONSUMPTION_RATE)).isEqualTo(200);
    }

    @Test
    void aGroupThatWasDeletedAndComesBackInheritsNothing() {
        stream.run(40, 100, 100, 1000);
        stream.committed = GroupCommit.NONE;
        stream.sample();
        stream.write(1_000_000);
        stream.sleep(Duration.ofSeconds(1));
        stream.committed = stream.end;
        stream.sample();
        stream.run(5, 100, 100, 1000);
        assertThat(stream.figure(CONSUMPTION_RATE)).isEqualTo(100);
    }

    @Test
    void headroomIsTheNearerOfTheTwoLimits() {
        stream.run(40, 100, 0, 1000);
        stream.expiry = new CommitBacklog.Expiry(FigureValue.exact(600), 5000.0);
        assertThat(stream.summary().get(RETENTION_HEADROOM_SECONDS)).isEqualTo(FigureValue.estimate(50));
        stream.run(40, 0, 0, 1000);
        assertThat(stream.summary().get(RETENTION_HEADROOM_SECONDS)).isEqualTo(FigureValue.exact(600));
    }

    @Test
    void aStoppedGroupThatIsMovedHasReadNothingAlsoTheSecondTime() {
        stream.run(40, 100, 100, 1000);
        stream.hasMembers = false;
        stream.write(100_000);
        for (int seek = 0; seek < 2; seek++) {
            stream.committed += 8000;
            stream.run(12, 100, 0, 1000);

            assertThat(stream.figure(CONSUMPTION_RATE)).isZero();
            assertThat(stream.summary().status()).isEqualTo(LagStatus.FALLING_BEHIND);
        }
    }

    @Test
    void aSeekJustBeforeTheConsumersStartIsNotTheirWork() {
        stream.hasMembers = false;
        stream.write(100_000);
        stream.run(40, 0, 0, 1000);
        stream.committed = 50_000;
        stream.hasMembers = true;
        stream.run(10, 0, 100, 1000);

        assertThat(stream.figure(CONSUMPTION_RATE)).isEqualTo(100);
    }

    @Test
    void aConsumerThatIsNoMemberGetsItsRateByCommittingAgainAndAgain() {
        stream.hasMembers = false;
        stream.run(15, 100, 80, 5000);

        assertThat(stream.figure(CONSUMPTION_RATE)).isEqualTo(80);
    }
}
