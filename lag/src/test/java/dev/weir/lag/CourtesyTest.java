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
    void onABusyMachineItLosesNoMoreThanItsPatience() {
        work(1000, Courtesy.TURN_NANOS, Courtesy.PATIENCE_NANOS / 20);

        assertThat(nanos).isEqualTo(1000 * Courtesy.TURN_NANOS + Courtesy.PATIENCE_NANOS);
    }
}
