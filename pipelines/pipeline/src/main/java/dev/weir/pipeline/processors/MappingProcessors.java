package dev.weir.pipeline.processors;

import dev.weir.bloblang.MappingResult;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import java.util.List;

/** The processors that run a Bloblang mapping on each message. */
final class MappingProcessors {

    static final Component MAPPING = of(
            "mapping",
            "Builds a new document from each message. `root = deleted()` drops the message, which acknowledges it.",
            false);
    static final Component BLOBLANG = of("bloblang", "An older name for `mapping`.", false);
    static final Component MUTATION =
            of("mutation", "Like `mapping`, but `root` starts as the message's document.", true);

    private MappingProcessors() {}

    private static Component of(String name, String doc, boolean mutates) {
        return Component.processor(name, doc, Type.mapping(), (mapping, context) -> {
            Processor each = BatchSteps.flatMapping((batch, index) -> {
                MappingResult result = mutates ? mapping.mutate(batch, index) : mapping.map(batch, index);
                return result.isDeleted() ? List.of() : List.of(batch.get(index).withResult(result));
            });
            return mapping.readsErrors() ? batch -> each.process(Message.withErrorsChecked(batch)) : each;
        });
    }
}
