package dev.weir.pipeline.stages;

import dev.weir.pipeline.api.Attachment;
import dev.weir.pipeline.api.Message;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Finds which messages of a batch the results of its processors came from. */
final class Lineage {
    private final Attachment<Integer> index = Attachment.of(Integer.class);
    private final int size;

    Lineage(int size) {
        this.size = size;
    }

    List<Message> mark(List<Message> batch) {
        return IntStream.range(0, size)
                .mapToObj(i -> batch.get(i).with(index, i))
                .toList();
    }

    int[] sourcesOf(Message result) {
        List<Integer> named = result.attached(index);
        return (named.isEmpty() ? IntStream.range(0, size) : named.stream().mapToInt(Integer::intValue)).toArray();
    }

    /** Whether no result stands behind one that came from a later message. */
    boolean keepsOrder(List<List<Message>> results) {
        int[] sources = results.stream()
                .flatMap(List::stream)
                .flatMapToInt(result -> IntStream.of(sourcesOf(result)))
                .toArray();
        return IntStream.range(1, sources.length).allMatch(i -> sources[i - 1] <= sources[i]);
    }

    /**
     * Errs towards too many. A message that no result names may have been folded into any of them by a processor that
     * did not say so, and a result that names none may have come from any.
     */
    BitSet originsOf(List<Message> refused, List<List<Message>> results) {
        BitSet origins = new BitSet();
        origins.set(0, size);
        if (refused.stream().noneMatch(message -> message.attached(index).isEmpty())) {
            results.forEach(
                    batch -> batch.forEach(result -> result.attached(index).forEach(origins::clear)));
            refused.forEach(message -> message.attached(index).forEach(origins::set));
        }
        return origins;
    }
}
