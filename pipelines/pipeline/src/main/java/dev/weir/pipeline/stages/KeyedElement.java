package dev.weir.pipeline.stages;

import dev.weir.pipeline.flow.KeyedBatch;
import org.jspecify.annotations.Nullable;

/** An element of {@link KeyedQueues}, which alone touches these fields. */
abstract class KeyedElement<E extends KeyedElement<E>> {
    enum State {
        WAITING,
        TAKEN,
        /** Keeps its place, and blocks those behind it. */
        PARKED,
        GONE
    }

    final KeyedBatch keyed;
    State state = State.WAITING;
    long arrival;
    int bytes;

    KeyedQueues.@Nullable KeyQueue<E> queue;

    @Nullable
    E previous;

    @Nullable
    E next;

    KeyedElement(KeyedBatch keyed) {
        this.keyed = keyed;
    }
}
