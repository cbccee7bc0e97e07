package dev.weir.pipeline.processors;

import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.bloblang.MappingResult;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.flow.Attempt;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The processors that run a Bloblang mapping on each message. */
final class Mappings {
    /** Bloblang bounds each result, but not a batch of them. Past this they are serialised and counted as they come. */
    private static final long MOST_UNCOUNTED_BYTES = 2 << 20;

    static final Component MAPPING = of(
            "mapping",
            "Builds a new document from each message. `root = deleted()` drops the message, which acknowledges it.",
            false);
    static final Component BLOBLANG = of("bloblang", "An older name for `mapping`.", false);
    static final Component MUTATION =
            of("mutation", "Like `mapping`, but `root` starts as the message's document.", true);

    private Mappings() {}

    private static Component of(String name, String doc, boolean mutates) {
        return Component.processor(
                name, doc, Type.mapping(), (mapping, context) -> batch -> apply(mapping, mutates, batch));
    }

    private static List<List<Message>> apply(Mapping mapping, boolean mutates, List<Message> given)
            throws InterruptedException {
        List<Message> batch = mapping.readsErrors() ? Message.withErrorsChecked(given) : given;
        List<Message> results = new ArrayList<>(batch.size());
        long weight = 0;
        for (int index = 0; index < batch.size(); index++) {
            Message message = batch.get(index);
            try {
                MappingResult result = mutates ? mapping.mutate(batch, index) : mapping.map(batch, index);
                if (result.isDeleted()) {
                    continue;
                }
                Message mapped = message.withResult(result);
                if (weight > MOST_UNCOUNTED_BYTES) {
                    Attempt.current().expand(Math.max(0, mapped.compact() - message.bytes().length));
                } else if (batch.size() > 1 && result.hasValue()) {
                    weight += Json.weight(result.value());
                }
                results.add(mapped);
            } catch (IOException | IllegalArgumentException failure) {
                results.add(message.withError(Batches.reasonOf(failure)));
            }
        }
        return List.of(results);
    }
}
