package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.AppendResult.Status;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.sim.Batches;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class IdempotenceTest {
    private static final long DAY_MILLIS = 86_400_000;

    private LaneRig rig;

    @BeforeEach
    void createTopic() throws IOException {
        rig = LaneRig.withPartitions(1, LaneRig.SMALL_SEGMENTS);
    }

    private AppendResult send(long producer, int epoch, int sequence) {
        return rig.append(0, Batches.idempotent(producer, epoch, sequence, "a", "b"));
    }

    @Test
    void theLastFiveBatchesAreRecognisedAfterACheckpointADeleteAndARestart() throws IOException {
        for (int batch = 0; batch < 6; batch++) {
            send(1, 0, 2 * batch);
        }
        rig.advanceStart(0, 12);
        rig.simulation.advance(700_000);
        rig.restartAfterPowerLoss();

        for (int batch = 1; batch < 6; batch++) {
            assertThat(send(1, 0, 2 * batch)).isEqualTo(new AppendResult(Status.DUPLICATE, 2L * batch, -1, 12));
        }
        assertThat(send(1, 0, 0).status()).isEqualTo(Status.OUT_OF_ORDER_SEQUENCE);
        assertThat(send(1, 0, 12)).isEqualTo(new AppendResult(Status.APPENDED, 12, -1, 12));
    }

    @Test
    void aGapAnOldEpochAndANewEpochThatDoesNotStartAtZeroStoreNothing() {
        send(1, 3, 0);

        assertThat(send(1, 3, 3).status()).isEqualTo(Status.OUT_OF_ORDER_SEQUENCE);
        assertThat(send(1, 2, 2).status()).isEqualTo(Status.STALE_PRODUCER_EPOCH);
        assertThat(send(1, 4, 2).status()).isEqualTo(Status.OUT_OF_ORDER_SEQUENCE);
        assertThat(send(1, 4, 0)).isEqualTo(new AppendResult(Status.APPENDED, 2, -1, 0));
    }

    @Test
    void anUnknownProducerStartsAtZeroUnlessItMayHaveExpired() throws IOException {
        assertThat(send(5, 0, 2).status()).isEqualTo(Status.UNKNOWN_PRODUCER);
        send(5, 0, 0);
        expireAfter(DAY_MILLIS + 1);
        rig.restartAfterPowerLoss();

        assertThat(send(5, 0, 40).status()).isEqualTo(Status.APPENDED);
        assertThat(send(6, 0, 40).status()).isEqualTo(Status.UNKNOWN_PRODUCER);
    }

    @Test
    void aProducerThatKeepsWritingDoesNotExpire() {
        send(5, 0, 0);
        expireAfter(DAY_MILLIS - 1);
        send(5, 0, 2);
        expireAfter(DAY_MILLIS - 1);

        assertThat(send(5, 0, 2).status()).isEqualTo(Status.DUPLICATE);
    }

    @Test
    void sequencesWrapFromTheLargestIntToZero() {
        send(5, 0, 0);
        expireAfter(DAY_MILLIS + 1);
        send(5, 0, Integer.MAX_VALUE);

        assertThat(send(5, 0, Integer.MAX_VALUE).status()).isEqualTo(Status.DUPLICATE);
        assertThat(send(5, 0, 1).status()).isEqualTo(Status.APPENDED);
    }

    private void expireAfter(long millis) {
        rig.simulation.advance(millis);
        rig.onLoop(() -> rig.lane.expire(topic -> RetentionPolicy.FOREVER, DAY_MILLIS));
        rig.simulation.settle();
    }
}
