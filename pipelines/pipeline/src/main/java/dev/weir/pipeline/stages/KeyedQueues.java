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
    static final class KeyQueue<E extends KeyedElement<E>> implements Comparable<KeyQueue<E>> {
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

        private KeyQueue(@Nullable Object key) {
            this.key = key;
        }

        private void pointAt(E element) {
            cursor = element;
            cursorArrival = element.arrival;
        }

        @Override
        public int compareTo(KeyQueue<E> other) {
            return Long.compare(cursorArrival, other.cursorArrival);
        }
    }

    private final Map<Object, KeyQueue<E>> byKey = new HashMap<>();
    private final PriorityQueue<KeyQueue<E>> ready = new PriorityQueue<>();
    /** Lanes that the current cut has drawn on, and may draw on again. */
    private final PriorityQueue<KeyQueue<E>> continuing = new PriorityQueue<>();

    private final List<KeyQueue<E>> passedOver = new ArrayList<>();
    /** Lanes without a key are in no map, and while they are blocked only this finds them. */
    private final Set<E> parked = new LinkedHashSet<>();

    private long arrivals;
    private int size;
    private int readyCount;
    private long readyBytes;

    /** A null key gets a queue of its own. */
    KeyQueue<E> laneFor(@Nullable Object key) {
        return key == null ? new KeyQueue<>(null) : byKey.computeIfAbsent(key, KeyQueue::new);
    }

    void add(KeyQueue<E> queue, E element) {
        element.queue = queue;
        element.arrival = arrivals++;
        element.previous = queue.tail;
        if (queue.tail == null) {
            queue.head = element;
        } else {
            queue.tail.next = element;
        }
        queue.tail = element;
        resize(queue, 1, element.bytes);
        refresh(queue);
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

    /** Of the queues that a new cut could draw on. */
    int readyCount() {
        return readyCount;
    }

    long readyBytes() {
        return readyBytes;
    }

    /** The oldest element that the current cut may take. */
    @Nullable
    E peek() {
        KeyQueue<E> queue = nextSource().peek();
        return queue == null ? null : queue.cursor;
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
        KeyQueue<E> queue = continuing.peek();
        return queue == null ? null : queue.cursor;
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
        KeyQueue<E> queue = change(taken, KeyedElement.State.PARKED);
        parked.add(taken);
        refresh(queue);
    }

    /** Removes a taken or parked element. */
    void remove(E element) {
        refresh(unlink(element));
    }

    /** Removes and returns, oldest first, the elements that are cancelled and not taken. */
    List<E> removeCancelled() {
        Set<KeyQueue<E>> queues = new LinkedHashSet<>(byKey.values());
        parked.forEach(element -> queues.add(requireNonNull(element.queue)));
        while (!ready.isEmpty()) {
            queues.add(pollLane());
        }
        List<E> removed = new ArrayList<>();
        for (KeyQueue<E> queue : queues) {
            int first = removed.size();
            for (E element = queue.head; element != null; element = element.next) {
                if (element.state != KeyedElement.State.TAKEN
                        && element.keyed.sources().isCancelled()) {
                    removed.add(element);
                }
            }
            removed.subList(first, removed.size()).forEach(this::unlink);
            refresh(queue);
        }
        removed.sort(Comparator.comparingLong(element -> element.arrival));
        return removed;
    }

    private E takeFrom(KeyQueue<E> queue, boolean moreOfItsKey) {
        E element = requireNonNull(queue.cursor);
        element.state = KeyedElement.State.TAKEN;
        queue.taken++;
        queue.cursor = null;
        if (moreOfItsKey && element.next != null && element.next.state == KeyedElement.State.WAITING) {
            queue.pointAt(element.next);
            continuing.add(queue);
        }
        return element;
    }

    private PriorityQueue<KeyQueue<E>> nextSource() {
        KeyQueue<E> continued = continuing.peek();
        KeyQueue<E> fresh = ready.peek();
        return continued != null && (fresh == null || continued.compareTo(fresh) < 0) ? continuing : ready;
    }

    private KeyQueue<E> pollLane() {
        KeyQueue<E> queue = nextSource().remove();
        if (queue.ready) {
            queue.ready = false;
            readyCount -= queue.size;
            readyBytes -= queue.bytes;
        }
        return queue;
    }

    private KeyQueue<E> change(E element, KeyedElement.State state) {
        KeyQueue<E> queue = requireNonNull(element.queue);
        if (element.state == KeyedElement.State.TAKEN) {
            queue.taken--;
        } else if (element.state == KeyedElement.State.PARKED) {
            parked.remove(element);
        }
        element.state = state;
        return queue;
    }

    private KeyQueue<E> unlink(E element) {
        KeyQueue<E> queue = change(element, KeyedElement.State.GONE);
        if (element.previous == null) {
            queue.head = element.next;
        } else {
            element.previous.next = element.next;
        }
        if (element.next == null) {
            queue.tail = element.previous;
        } else {
            element.next.previous = element.previous;
        }
        element.queue = null;
        element.previous = null;
        element.next = null;
        resize(queue, -1, -element.bytes);
        return queue;
    }

    private void resize(KeyQueue<E> queue, int count, int bytes) {
        size += count;
        queue.size += count;
        queue.bytes += bytes;
        if (queue.ready) {
            readyCount += count;
            readyBytes += bytes;
        }
    }

    private void refresh(KeyQueue<E> queue) {
        if (queue.head == null) {
            if (queue.key != null) {
                byKey.remove(queue.key);
            }
        } else if (!queue.ready && queue.taken == 0 && queue.head.state == KeyedElement.State.WAITING) {
            queue.ready = true;
            queue.pointAt(queue.head);
            readyCount += queue.size;
            readyBytes += queue.bytes;
            ready.add(queue);
        }
    }
}
