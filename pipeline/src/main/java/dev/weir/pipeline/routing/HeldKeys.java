package dev.weir.pipeline.routing;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.flow.Join;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Receipt;
import dev.weir.pipeline.flow.Refusal;
import dev.weir.pipeline.flow.Stage;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.SortedMap;
import java.util.function.Consumer;

/**
 * Refuses messages on behalf of a wrapper. Where nothing upstream would pass them to another output, their parcel is
 * refused whole, and the later parcels of its key wait here until it has settled.
 */
final class HeldKeys {
    private final boolean failuresAreHandled;
    private final Stage wrapper;
    private final Map<Object, Queue<Parcel>> waitingByKey = new HashMap<>();

    /** {@code wrapper} gets each parcel when its turn comes */
    HeldKeys(boolean failuresAreHandled, Stage wrapper) {
        this.failuresAreHandled = failuresAreHandled;
        this.wrapper = wrapper;
    }

    void admit(Parcel parcel) {
        Queue<Parcel> waiting = waitingByKey.isEmpty() ? null : waitingByKey.get(parcel.key());
        if (waiting == null) {
            wrapper.accept(parcel);
        } else {
            waiting.add(parcel);
        }
    }

    /** {@code passOn} divides the rest of the parcel, unless that is held too */
    void refuse(Parcel parcel, SortedMap<Integer, Exception> failures, Consumer<Join> passOn) {
        Object key = parcel.key();
        if (key == null || failuresAreHandled || !parcel.claim().isReplayed()) {
            Join join = new Join(parcel);
            passOn.accept(join);
            failures.forEach((index, cause) -> StandingRefusal.refuse(join, index, cause));
            join.release();
            return;
        }
        waitingByKey.put(key, new ArrayDeque<>());
        Join join = new Join(parcel.with(new Receipt() {
            @Override
            public void settled() {
                parcel.receipt().settled();
                release(key);
            }

            @Override
            public void refused(Refusal refusal) {
                parcel.receipt().refused(refusal);
            }
        }));
        StandingRefusal.refuseAll(join.part(parcel.allIndices()), requireNonNull(failures.get(failures.firstKey())));
        join.release();
    }

    private void release(Object key) {
        for (Parcel parcel : requireNonNull(waitingByKey.remove(key))) {
            if (parcel.claim().isCancelled()) {
                parcel.claim().forfeit();
                parcel.receipt().settled();
            } else {
                admit(parcel);
            }
        }
    }
}
