package dev.weir.cluster.workarounds;

import com.alipay.sofa.jraft.option.RaftOptions;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a queue of JRaft's is full it refuses one proposal and may take the next, which would leave a hole in a producer's
 * sequence. So it is given fewer at a time than its queues hold, and the rest wait here. For one thread.
 */
public final class ProposalWindow<T> {
    private static final int MAX_IN_FLIGHT = 1024;

    private final Consumer<T> submit;
    private final Queue<T> waiting = new ArrayDeque<>();
    private final Queue<T> inFlight = new ArrayDeque<>();

    public ProposalWindow(Consumer<T> submit) {
        this.submit = submit;
    }

    public static void sizeQueues(RaftOptions options) {
        options.setDisruptorBufferSize(2 * MAX_IN_FLIGHT);
        options.setApplyBatch(MAX_IN_FLIGHT / 4);
    }

    public void add(T proposal) {
        waiting.add(proposal);
        submitWaiting();
    }

    /** Null if there is none. */
    public @Nullable T oldest() {
        return inFlight.peek();
    }

    public T removeOldest() {
        T oldest = inFlight.remove();
        submitWaiting();
        return oldest;
    }

    /** Oldest first. */
    public List<T> removeAll() {
        List<T> all = Stream.concat(inFlight.stream(), waiting.stream()).toList();
        inFlight.clear();
        waiting.clear();
        return all;
    }

    private void submitWaiting() {
        while (!waiting.isEmpty() && inFlight.size() < MAX_IN_FLIGHT) {
            T next = waiting.remove();
            inFlight.add(next);
            submit.accept(next);
        }
    }
}
