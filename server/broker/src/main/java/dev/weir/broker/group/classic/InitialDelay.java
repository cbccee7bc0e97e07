package dev.weir.broker.group.classic;

import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupResult;
import dev.weir.log.loop.Loop;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds back the first rebalance of an empty group for as long as members keep arriving, so that one will do. */
final class InitialDelay {
    private final Group host;

    private final Supplier<GroupResult> whenOver;
    private Loop.@Nullable Alarm alarm;
    private long allowanceMillis;
    private boolean memberArrived;

    InitialDelay(Group host, Supplier<GroupResult> whenOver) {
        this.host = host;

        this.whenOver = whenOver;
    }

    GroupResult start(long rebalanceTimeoutMillis) {
        allowanceMillis = rebalanceTimeoutMillis;
        return waitOneStep();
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

    private GroupResult waitOneStep() {
        long delayMillis = Math.min(host.limits().initialRebalanceDelayMillis(), allowanceMillis);
        if (delayMillis <= 0) {
            return whenOver.get();
        }
        allowanceMillis -= delayMillis;
        memberArrived = false;
        alarm = host.schedule(delayMillis, () -> {
            alarm = null;
            return memberArrived ? waitOneStep() : whenOver.get();
        });
        return GroupResult.NONE;
    }
}
