package dev.weir.broker.api;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Ends a request whose parts finish on other loops. Each part fills in its own piece of the response and then calls
 * {@link #partDone()}, which also makes its writes visible to the thread that finishes last.
 */
public final class ResponseGather {
    private final AtomicInteger unfinished = new AtomicInteger(1);
    private final Runnable whenAllDone;

    public ResponseGather(Runnable whenAllDone) {
        this.whenAllDone = whenAllDone;
    }

    /**
     * Asks about each key, and replies with the answers in the same order. A key that is repeated is asked about once, or
     * a small request could ask for a response of any size.
     */
    public static <K, V> void collect(Collection<K> keys, BiConsumer<K, Consumer<V>> ask, Consumer<List<V>> reply) {
        List<K> distinct = keys.stream().distinct().toList();
        AtomicReferenceArray<V> answers = new AtomicReferenceArray<>(distinct.size());
        ResponseGather gather = new ResponseGather(() -> reply.accept(
                IntStream.range(0, answers.length()).mapToObj(answers::get).toList()));
        IntStream.range(0, distinct.size()).forEach(position -> {
            gather.addPart();
            ask.accept(distinct.get(position), answer -> {
                answers.set(position, answer);
                gather.partDone();
            });
        });
        gather.seal();
    }

    public void addPart() {
        unfinished.incrementAndGet();
    }

    public void partDone() {
        if (unfinished.decrementAndGet() == 0) {
            whenAllDone.run();
        }
    }

    /** Says that no more parts will be added. */
    public void seal() {
        partDone();
    }
}
