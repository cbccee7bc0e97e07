package dev.weir.broker.admin;

import dev.weir.broker.metadata.MetadataController;
import dev.weir.broker.metadata.TopicChange;
import dev.weir.broker.metadata.TopicResult;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.kafka.common.protocol.Errors;

/** The course of a request that changes many topics: check each item here, and send those that pass to the controller. */
final class TopicRequest<I> {
    /** Turns one item of a request into a change. */
    interface Check<I> {
        TopicChange apply(I item) throws ItemRefusal;
    }

    private final Map<Object, List<I>> itemsByTopic = new LinkedHashMap<>();

    /** Items with equal keys name the same topic, and get one refusal between them. */
    TopicRequest(Collection<I> items, Function<I, Object> key) {
        items.forEach(item -> itemsByTopic
                .computeIfAbsent(key.apply(item), unused -> new ArrayList<>())
                .add(item));
    }

    /** Reports each item's result, in the order of the request, and then runs {@code done}. */
    void run(
            MetadataController controller,
            boolean validateOnly,
            Check<I> check,
            BiConsumer<I, TopicResult> report,
            Runnable done) {
        List<TopicChange> changes = new ArrayList<>();
        Map<Object, TopicResult> refusals = new HashMap<>();
        itemsByTopic.forEach((key, items) -> {
            try {
                if (items.size() > 1) {
                    throw new ItemRefusal(Errors.INVALID_REQUEST, "The request names this topic more than once.");
                }
                changes.add(check.apply(items.get(0)));
            } catch (ItemRefusal refusal) {
                refusals.put(key, new TopicResult(refusal.error(), null));
            }
        });
        controller.change(changes, validateOnly, results -> {
            Iterator<TopicResult> accepted = results.iterator();
            itemsByTopic.forEach((key, items) -> {
                TopicResult refusal = refusals.get(key);
                report.accept(items.get(0), refusal == null ? accepted.next() : refusal);
            });
            done.run();
        });
    }
}
