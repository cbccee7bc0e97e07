package dev.weir.pipeline.routing;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.flow.AckHandler;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.Nack;
import dev.weir.pipeline.flow.SplitBatch;
import dev.weir.pipeline.flow.Stage;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.SortedMap;
import java.util.function.Consumer;

/**
 * Refuses messages on behalf of a wrapper. Where nothing upstream would pass them to another output, their batch is
 * refused whole, and the later batches of its key wait here until it has settled.
 */
final class HeldKeys {
    private final boolean failuresAreHandled;
    private final Stage wrapper;
    private final Map<Object, Queue<KeyedBatch>> waitingByKey = new HashMap<>();

    /** {@code wrapper} gets each batch when its turn comes */
    HeldKeys(boolean failuresAreHandled, Stage wrapper) {
        this.failuresAreHandled = failuresAreHandled;
        this.wrapper = wrapper;
    }

    void admit(KeyedBatch keyed) {
        Queue<KeyedBatch> waiting = waitingByKey.isEmpty() ? null : waitingByKey.get(keyed.key());
        if (waiting == null) {
            wrapper.accept(keyed);
        } else {
            waiting.add(keyed);
        }
    }

    /** {@code passOn} divides the rest of the batch, unless that is held too */
    void refuse(KeyedBatch keyed, SortedMap<Integer, Exception> failures, Consumer<SplitBatch> passOn) {
        Object key = keyed.key();
        if (key == null || failuresAreHandled || !keyed.sources().isReplayed()) {
            SplitBatch join = new SplitBatch(keyed);
            passOn.accept(join);
            failures.forEach((index, cause) -> RepeatingNack.refuse(join, index, cause));
            join.release();
            return;
        }
        waitingByKey.put(key, new ArrayDeque<>());
        SplitBatch join = new SplitBatch(keyed.with(new AckHandler() {
            @Override
            public void settled() {
                keyed.acks().settled();
                release(key);
            }

            @Override
            public void refused(Nack nack) {
                keyed.acks().refused(nack);
            }
        }));
        RepeatingNack.refuseAll(join.part(keyed.allIndices()), requireNonNull(failures.get(failures.firstKey())));
        join.release();
    }

    private void release(Object key) {
        for (KeyedBatch keyed : requireNonNull(waitingByKey.remove(key))) {
            if (keyed.sources().isCancelled()) {
                keyed.sources().forfeit();
                keyed.acks().settled();
            } else {
                admit(keyed);
            }
        }
    }
}
