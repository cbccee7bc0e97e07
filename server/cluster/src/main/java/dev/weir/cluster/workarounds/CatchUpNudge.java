package dev.weir.cluster.workarounds;

import dev.weir.log.loop.Loop;
import java.util.concurrent.CompletableFuture;

/**
 * JRaft sees that a new voter has caught up only as it takes an entry. If it has taken its last before JRaft begins to wait
 * for that, the change of voters lasts until the lane's next write, which an idle lane never has.
 */
public final class CatchUpNudge {
    private static final long INTERVAL_MILLIS = 250;

    private CatchUpNudge() {}

    /** Call it on the loop, where the entries are then written too. */
    public static void writeUntil(CompletableFuture<?> changeEnded, Loop loop, Runnable writeEmptyEntry) {
        loop.schedule(INTERVAL_MILLIS, () -> {
            if (!changeEnded.isDone()) {
                writeEmptyEntry.run();
                writeUntil(changeEnded, loop, writeEmptyEntry);
            }
        });
    }
}
