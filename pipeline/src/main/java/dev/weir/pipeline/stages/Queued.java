package dev.weir.pipeline.stages;

import dev.weir.pipeline.flow.Parcel;
import org.jspecify.annotations.Nullable;

/** An element of {@link KeyedQueues}, which alone touches these fields. */
abstract class Queued<E extends Queued<E>> {
    enum State {
        WAITING,
        TAKEN,
        /** Keeps its place, and blocks those behind it. */
        PARKED,
        GONE
    }

    final Parcel parcel;
    State state = State.WAITING;
    long arrival;
    int bytes;

    KeyedQueues.@Nullable Lane<E> lane;

    @Nullable
    E previous;

    @Nullable
    E next;

    Queued(Parcel parcel) {
        this.parcel = parcel;
    }
}
