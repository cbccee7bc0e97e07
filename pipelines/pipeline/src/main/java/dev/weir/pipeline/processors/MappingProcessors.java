package dev.weir.pipeline.processors;

import dev.weir.bloblang.MappingResult;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import java.util.AbstractList;
import java.util.ArrayList;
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

    /** What is made from a flagged message of the batch, as by {@code from_all()}, holds its content, and so gets its flag. */
    private static BatchSteps.Step passingOnFlags(BatchSteps.Step step) {
        return (batch, index) -> {
            List<Message> flaggedAndRead = new ArrayList<>();
            List<Message> watched = new AbstractList<>() {
                @Override
                public Message get(int at) {
                    if (flaggedAndRead.isEmpty() && batch.get(at).hasUncheckedError()) {
                        flaggedAndRead.add(batch.get(at));
                    }
                    return batch.get(at);
                }

                @Override
                public int size() {
                    return batch.size();
                }
            };
            List<Message> made = step.apply(watched, index);
            return flaggedAndRead.isEmpty()
                    ? made
                    : made.stream()
                            .map(message -> message.withErrorOf(flaggedAndRead.get(0)))
                            .toList();
        };
    }

    private static Component of(String name, String doc, boolean mutates) {
        return Component.processor(name, doc, Type.mapping(), (mapping, context) -> {
            BatchSteps.Step step = (batch, index) -> {
                MappingResult result = mutates ? mapping.mutate(batch, index) : mapping.map(batch, index);
                return result.isDeleted() ? List.of() : List.of(batch.get(index).withResult(result));
            };
            Processor each = batch -> BatchSteps.flatMapping(
                            batch.size() > 1 && batch.stream().anyMatch(Message::hasUncheckedError)
                                    ? passingOnFlags(step)
                                    : step)
                    .process(batch);
            return mapping.readsErrors() ? batch -> each.process(Message.withErrorsChecked(batch)) : each;
        });
    }
}
