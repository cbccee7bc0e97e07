package dev.weir.lag.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lag.FigureValue;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class ShareEstimatesTest {
    private final ShareEstimates estimates = new ShareEstimates();

    private FigureValue look(long start, long lag, long endBefore, long endAfter) {
        estimates.beginLook();
        return estimates
                .progressOf("queue", new TopicPartition("jobs", 0), start, lag, endBefore, endAfter)
                .finished();
    }

    @Test
    void itIsExactWhileThePartitionStandsStill() {
        assertThat(look(10, 60, 100, 100)).isEqualTo(FigureValue.exact(30));
    }

    @Test
    void aStuckGroupDoesNotMoveAsItsPartitionGrows() {
        assertThat(look(10, 60, 100, 100).value()).isEqualTo(30);
        assertThat(look(10, 75, 110, 120)).isEqualTo(FigureValue.estimate(30));
        assertThat(look(10, 99, 130, 140)).isEqualTo(FigureValue.estimate(30));
    }

    @Test
    void aResetToTheSameStartForgetsWhatWasFinished() {
        look(10, 60, 100, 100);
        assertThat(look(10, 90, 100, 100)).isEqualTo(FigureValue.ZERO);
    }
}
