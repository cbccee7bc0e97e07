package dev.weir.lag;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CourtesyTest {
    private long nanos;
    private int timesAside;

    private void work(int steps, long stepNanos, long nanosAside) {
        Courtesy courtesy = new Courtesy(() -> nanos, () -> {
            timesAside++;
            nanos += nanosAside;
        });
        for (int step = 0; step < steps; step++) {
            nanos += stepNanos;
            courtesy.giveWay();
        }
    }

    @Test
    void itStepsAsideOnceForEachTurnOfWork() {
        work(1000, Courtesy.TURN_NANOS / 10, Courtesy.TURN_NANOS);

        assertThat(timesAside).isEqualTo(100);
    }

    @Test
    void onABusyMachineTheWorkTakesAboutTwiceAsLong() {
        long sliceNanos = 3_000_000;
        long expectedNanos = 2 * 1000 * Courtesy.TURN_NANOS + Courtesy.ADVANCE_NANOS;

        work(1000, Courtesy.TURN_NANOS, sliceNanos);

        assertThat(nanos).isBetween(expectedNanos, expectedNanos + sliceNanos);
    }
}
