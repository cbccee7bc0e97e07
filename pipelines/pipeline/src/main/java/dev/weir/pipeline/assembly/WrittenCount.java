package dev.weir.pipeline.assembly;

import dev.weir.pipeline.flow.AckHandler;
import dev.weir.pipeline.flow.Nack;
import dev.weir.pipeline.flow.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/**
 * How many messages a tree of outputs has written. One that goes to several outputs counts once, when all of them are done
 * with it. It is filled while the tree is wired, and any thread may read it afterwards.
 */
final class WrittenCount {
    private final List<LongSupplier> parts = new ArrayList<>();

    void add(LongSupplier part) {
        parts.add(part);
    }

    /** Where the parts that are added next will begin. */
    int mark() {
        return parts.size();
    }

    /** Makes one part of those from the mark on. */
    void sumFrom(int mark) {
        List<LongSupplier> taken = takeFrom(mark);
        add(() -> sumOf(taken));
    }

    /** Makes one part of those from the mark on, each of which gets all that the stage is given. Use the result in its place. */
    Stage countOnceFrom(int mark, Stage toAll) {
        List<LongSupplier> copies = takeFrom(mark);
        LongAdder settled = new LongAdder();
        // A message also settles when it is dropped or held back, and then no output has counted it.
        add(() -> Math.min(
                settled.sum(),
                copies.stream().mapToLong(LongSupplier::getAsLong).max().orElse(0)));
        return keyed -> toAll.accept(keyed.with(new AckHandler() {
            @Override
            public void settled() {
                settled.add(keyed.messages().size());
                keyed.acks().settled();
            }

            @Override
            public void refused(Nack nack) {
                keyed.acks().refused(nack);
            }
        }));
    }

    long total() {
        return sumOf(parts);
    }

    private List<LongSupplier> takeFrom(int mark) {
        List<LongSupplier> tail = parts.subList(mark, parts.size());
        List<LongSupplier> taken = List.copyOf(tail);
        tail.clear();
        return taken;
    }

    private static long sumOf(List<LongSupplier> counts) {
        return counts.stream().mapToLong(LongSupplier::getAsLong).sum();
    }
}
