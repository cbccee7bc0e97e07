package dev.weir.broker.offsets;

import dev.weir.log.lane.Lane;

/** Runs a sweep on a lane's loop at intervals, for as long as the lane is online. */
record Sweeps(Lane lane, long intervalMillis, Runnable sweep) {
    void start() {
        lane.loop().execute(this::scheduleNext);
    }

    private void scheduleNext() {
        if (lane.isOnline()) {
            lane.loop().schedule(intervalMillis, () -> {
                sweep.run();
                scheduleNext();
            });
        }
    }
}
