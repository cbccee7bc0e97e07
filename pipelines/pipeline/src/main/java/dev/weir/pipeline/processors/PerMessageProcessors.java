package dev.weir.pipeline.processors;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.ProcessorConfig;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.flow.ErrorHandling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The processors that give their children one message at a time, and join the results into one batch again. */
final class PerMessageProcessors {
    private static final Type<List<ProcessorConfig>> CHILDREN = Type.listOf(Type.processor());

    static final Component FOR_EACH = Component.processor(
            "for_each",
            "Runs processors on each message as if it were a batch of one.",
            CHILDREN,
            (configs, context) -> {
                Processor children = context.processors(configs);
                return BatchSteps.flatMapping((batch, index) -> run(children, batch.get(index)));
            });

    static final Component TRY = Component.processor(
            "try",
            "Runs processors on each message until one flags it. A message that is already flagged skips them all.",
            CHILDREN,
            (configs, context) -> {
                Processor children = untilFlagged(configs, context);
                return BatchSteps.flatMapping((batch, index) -> run(children, batch.get(index)));
            });

    static final Component CATCH = Component.processor(
            "catch",
            "Runs processors on flagged messages only, and then clears their flags.",
            CHILDREN,
            (configs, context) -> {
                Processor children = context.processors(configs);
                return BatchSteps.flatMapping((batch, index) -> batch.get(index).error() == null
                        ? List.of(batch.get(index))
                        : run(children, batch.get(index)).stream()
                                .map(Message::withoutError)
                                .toList());
            });

    private static final Field<List<ProcessorConfig>> TRIED =
            Field.withDefault("processors", CHILDREN, "[]", "Run on each message until one flags it.");
    private static final Field<List<ProcessorConfig>> RECOVERY =
            Field.withDefault("catch", CHILDREN, "[]", "Run on a message that was flagged, once its flag is cleared.");
    private static final Field<String> ERROR_METADATA = Field.withDefault(
            "error_metadata",
            Type.string(),
            "error",
            "The metadata that gets the error: an object with `what`, and the `name`, `label` and `path` of the processor that failed.");

    static final Component TRY_CATCH = Component.processor(
            "try_catch",
            "Runs processors as `try` does, and others on the messages for which they failed.",
            Type.block(TRIED, RECOVERY, ERROR_METADATA),
            (config, context) -> {
                Processor tried = untilFlagged(config.get(TRIED), context);
                Processor recovery = context.processors(config.get(RECOVERY));
                return BatchSteps.flatMapping((batch, index) -> {
                    List<Message> results = new ArrayList<>();
                    for (Message message : run(tried, batch.get(index))) {
                        results.addAll(
                                message.error() == null
                                        ? List.of(message)
                                        : run(recovery, caught(message, config.get(ERROR_METADATA))));
                    }
                    return results;
                });
            });

    private PerMessageProcessors() {}

    private static List<Message> run(Processor processor, Message message) throws InterruptedException {
        return BatchSteps.flatten(processor.process(List.of(message)));
    }

    private static Processor untilFlagged(List<ProcessorConfig> configs, Context context) {
        return Processor.chain(configs.stream()
                .map(config -> ErrorHandling.skippingFlagged(context.processor(config)))
                .toList());
    }

    private static Message caught(Message message, String metadata) {
        Map<String, Object> error = new HashMap<>(message.errorSource());
        error.put("what", requireNonNull(message.error()));
        return message.withoutError().withMetadata(metadata, error);
    }
}
