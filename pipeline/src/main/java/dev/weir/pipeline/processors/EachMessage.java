package dev.weir.pipeline.processors;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.ProcessorConfig;
import dev.weir.pipeline.api.Type;
import java.util.List;

/** The processors that give their children one message at a time, and join the results into one batch again. */
final class EachMessage {
    private static final Type<List<ProcessorConfig>> CHILDREN = Type.listOf(Type.processor());

    static final Component FOR_EACH = Component.processor(
            "for_each",
            "Runs processors on each message as if it were a batch of one.",
            CHILDREN,
            (configs, context) -> {
                Processor children = context.processors(configs);
                return Batches.flatMapping((batch, index) -> run(children, batch.get(index)));
            });

    static final Component TRY = Component.processor(
            "try",
            "Runs processors on each message until one flags it. A message that is already flagged skips them all.",
            CHILDREN,
            (configs, context) -> {
                Processor children = Processor.chain(configs.stream()
                        .map(config -> unlessFlagged(context.processor(config)))
                        .toList());
                return Batches.flatMapping((batch, index) -> run(children, batch.get(index)));
            });

    static final Component CATCH = Component.processor(
            "catch",
            "Runs processors on flagged messages only, and then clears their flags.",
            CHILDREN,
            (configs, context) -> {
                Processor children = context.processors(configs);
                return Batches.flatMapping((batch, index) -> batch.get(index).error() == null
                        ? List.of(batch.get(index))
                        : run(children, batch.get(index)).stream()
                                .map(Message::withoutError)
                                .toList());
            });

    private EachMessage() {}

    private static List<Message> run(Processor processor, Message message) throws InterruptedException {
        return Batches.flatten(processor.process(List.of(message)));
    }

    /** An earlier child may have made a batch of one message, which stays a batch unless part of it is flagged. */
    private static Processor unlessFlagged(Processor child) {
        Processor singly = Batches.flatMapping((batch, index) ->
                batch.get(index).error() == null ? run(child, batch.get(index)) : List.of(batch.get(index)));
        return batch -> (batch.stream().allMatch(message -> message.error() == null) ? child : singly).process(batch);
    }
}
