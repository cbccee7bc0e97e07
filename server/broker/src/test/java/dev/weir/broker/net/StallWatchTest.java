package dev.weir.broker.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.sim.Simulation;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class StallWatchTest {
    private final Simulation simulation = new Simulation(1);
    private final AtomicLong moved = new AtomicLong();
    private final AtomicBoolean inTheWay = new AtomicBoolean(true);
    private final AtomicBoolean stalled = new AtomicBoolean();
    private final StallWatch watch = new StallWatch(
            simulation.newLoop(), StallWatch.PERIOD_MILLIS, inTheWay::get, moved::get, () -> stalled.set(true));

    private boolean stalledAfterMoving(long bytes) {
        moved.addAndGet(bytes);
        simulation.advance(StallWatch.PERIOD_MILLIS);
        return stalled.get();
    }

    @Test
    void aSlowClientIsLeftAloneAndOneThatTricklesIsNot() {
        watch.start();

        assertThat(stalledAfterMoving(100_000)).isFalse();
        assertThat(stalledAfterMoving(1)).isTrue();
    }

    @Test
    void aConnectionThatHoldsNothingIsNotWatched() {
        watch.start();
        inTheWay.set(false);

        assertThat(stalledAfterMoving(0)).isFalse();
        assertThat(simulation.pendingAlarms()).isZero();
    }
}
