package dev.weir.broker.group.classic;

import dev.weir.log.loop.Loop;
import org.jspecify.annotations.Nullable;

/** Holds back the first rebalance of an empty group for as long as members keep arriving, so that one will do. */
final class InitialDelay {
    private final Loop loop;
    private final long stepMillis;
    private final Runnable whenOver;
    private Loop.@Nullable Alarm alarm;
    private long allowanceMillis;
    private boolean memberArrived;

    InitialDelay(Loop loop, long stepMillis, Runnable whenOver) {
        this.loop = loop;
        this.stepMillis = stepMillis;
        this.whenOver = whenOver;
    }

    void start(long rebalanceTimeoutMillis) {
        allowanceMillis = rebalanceTimeoutMillis;
        waitOneStep();
    }

    void noteArrival() {
        memberArrived = true;
    }

    boolean isRunning() {
        return alarm != null;
    }

    void cancel() {
        if (alarm != null) {
            alarm.cancel();
            alarm = null;
        }
    }

    private void waitOneStep() {
        long delayMillis = Math.min(stepMillis, allowanceMillis);
        if (delayMillis <= 0) {
            whenOver.run();
            return;
        }
        allowanceMillis -= delayMillis;
        memberArrived = false;
        alarm = loop.schedule(delayMillis, () -> {
            alarm = null;
            if (memberArrived) {
                waitOneStep();
            } else {
                whenOver.run();
            }
        });
    }
}
