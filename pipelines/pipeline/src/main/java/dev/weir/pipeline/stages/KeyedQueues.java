package dev.weir.pipeline.stages;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One queue per key. Elements are taken in cuts: a cut draws on the keys that have nothing taken, oldest element first,
 * and may hold many elements of a key. So no key is in two cuts, and each key's order is kept.
 */
final class KeyedQueues<E extends KeyedElement<E>> {
    static final class Lane<E extends KeyedElement<E>> implements Comparable<Lane<E>> {
        private final @Nullable Object key;
        private @Nullable E head;
        private @Nullable E tail;
        /** What a cut would take next. */
        private @Nullable E cursor;

        private long cursorArrival;
        private int size;
        private long bytes;
        private int taken;
        private boolean ready;

        private Lane(@Nullable Object key) {
            this.key = key;
        }

        private void pointAt(E element) {
            cursor = element;
            cursorArrival = element.arrival;
        }

        @Override
        public int compareTo(Lane<E> other) {
            return Long.compare(cursorArrival, other.cursorArrival);
        }
    }

    private final Map<Object, Lane<E>> byKey = new HashMap<>();
    private final PriorityQueue<Lane<E>> ready = new PriorityQueue<>();
    /** Lanes that the current cut has drawn on, and may draw on again. */
    private final PriorityQueue<Lane<E>> continuing = new PriorityQueue<>();

    private final List<Lane<E>> passedOver = new ArrayList<>();
    /** Lanes without a key are in no map, and while they are blocked only this finds them. */
    private final Set<E> parked = new LinkedHashSet<>();

    private long arrivals;
    private int size;
    private int readyCount;
    private long readyBytes;

    /** A null key gets a lane of its own. */
    Lane<E> laneFor(@Nullable Object key) {
        return key == null ? new Lane<>(null) : byKey.computeIfAbsent(key, Lane::new);
    }

    void add(Lane<E> lane, E element) {
        element.lane = lane;
        element.arrival = arrivals++;
        element.previous = lane.tail;
        if (lane.tail == null) {
            lane.head = element;
        } else {
            lane.tail.next = element;
        }
        lane.tail = element;
        resize(lane, 1, element.bytes);
        refresh(lane);
    }

    int size() {
        return size;
    }

    boolean hasParked() {
        return !parked.isEmpty();
    }

    /** The arrival number that the next element will get. */
    long arrivals() {
        return arrivals;
    }

    /** Of the lanes that a new cut could draw on. */
    int readyCount() {
        return readyCount;
    }

    long readyBytes() {
        return readyBytes;
    }

    /** The oldest element that the current cut may take. */
    @Nullable
    E peek() {
        Lane<E> lane = nextSource().peek();
        return lane == null ? null : lane.cursor;
    }

    /** Takes what {@link #peek} shows. */
    E take(boolean moreOfItsKey) {
        return takeFrom(pollLane(), moreOfItsKey);
    }

    /** Leaves what {@link #peek} shows, and the rest of its key, out of the current cut. */
    void passOver() {
        passedOver.add(pollLane());
    }

    /** Keeps the current cut to the keys that it has already drawn on: the next such element, or null. */
    @Nullable
    E peekContinuing() {
        Lane<E> lane = continuing.peek();
        return lane == null ? null : lane.cursor;
    }

    /** Takes what {@link #peekContinuing} shows. */
    E takeContinuing() {
        return takeFrom(continuing.remove(), true);
    }

    void endCut() {
        continuing.clear();
        passedOver.forEach(this::refresh);
        passedOver.clear();
    }

    /** Makes a taken or parked element available again, in its old place. */
    void putBack(E element) {
        refresh(change(element, KeyedElement.State.WAITING));
    }

    void park(E taken) {
        Lane<E> lane = change(taken, KeyedElement.State.PARKED);
        parked.add(taken);
        refresh(lane);
    }

    /** Removes a taken or parked element. */
    void remove(E element) {
        refresh(unlink(element));
    }

    /** Removes and returns, oldest first, the elements that are cancelled and not taken. */
    List<E> removeCancelled() {
        Set<Lane<E>> lanes = new LinkedHashSet<>(byKey.values());
        parked.forEach(element -> lanes.add(requireNonNull(element.lane)));
        while (!ready.isEmpty()) {
            lanes.add(pollLane());
        }
        List<E> removed = new ArrayList<>();
        for (Lane<E> lane : lanes) {
            int first = removed.size();
            for (E element = lane.head; element != null; element = element.next) {
                if (element.state != KeyedElement.State.TAKEN
                        && element.keyed.sources().isCancelled()) {
                    removed.add(element);
                }
            }
            removed.subList(first, removed.size()).forEach(this::unlink);
            refresh(lane);
        }
        removed.sort(Comparator.comparingLong(element -> element.arrival));
        return removed;
    }

    private E takeFrom(Lane<E> lane, boolean moreOfItsKey) {
        E element = requireNonNull(lane.cursor);
        element.state = KeyedElement.State.TAKEN;
        lane.taken++;
        lane.cursor = null;
        if (moreOfItsKey && element.next != null && element.next.state == KeyedElement.State.WAITING) {
            lane.pointAt(element.next);
            continuing.add(lane);
        }
        return element;
    }

    private PriorityQueue<Lane<E>> nextSource() {
        Lane<E> continued = continuing.peek();
        Lane<E> fresh = ready.peek();
        return continued != null && (fresh == null || continued.compareTo(fresh) < 0) ? continuing : ready;
    }

    private Lane<E> pollLane() {
        Lane<E> lane = nextSource().remove();
        if (lane.ready) {
            lane.ready = false;
            readyCount -= lane.size;
            readyBytes -= lane.bytes;
        }
        return lane;
    }

    private Lane<E> change(E element, KeyedElement.State state) {
        Lane<E> lane = requireNonNull(element.lane);
        if (element.state == KeyedElement.State.TAKEN) {
            lane.taken--;
        } else if (element.state == KeyedElement.State.PARKED) {
            parked.remove(element);
        }
        element.state = state;
        return lane;
    }

    private Lane<E> unlink(E element) {
        Lane<E> lane = change(element, KeyedElement.State.GONE);
        if (element.previous == null) {
            lane.head = element.next;
        } else {
            element.previous.next = element.next;
        }
        if (element.next == null) {
            lane.tail = element.previous;
        } else {
            element.next.previous = element.previous;
        }
        element.lane = null;
        element.previous = null;
        element.next = null;
        resize(lane, -1, -element.bytes);
        return lane;
    }

    private void resize(Lane<E> lane, int count, int bytes) {
        size += count;
        lane.size += count;
        lane.bytes += bytes;
        if (lane.ready) {
            readyCount += count;
            readyBytes += bytes;
        }
    }

    private void refresh(Lane<E> lane) {
        if (lane.head == null) {
            if (lane.key != null) {
                byKey.remove(lane.key);
            }
        } else if (!lane.ready && lane.taken == 0 && lane.head.state == KeyedElement.State.WAITING) {
            lane.ready = true;
            lane.pointAt(lane.head);
            readyCount += lane.size;
            readyBytes += lane.bytes;
            ready.add(lane);
        }
    }
}
