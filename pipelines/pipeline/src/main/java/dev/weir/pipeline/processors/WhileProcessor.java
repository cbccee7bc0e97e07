package dev.weir.pipeline.processors;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.ProcessorConfig;
import dev.weir.pipeline.api.Type;
import java.util.ArrayList;
import java.util.List;

/** Runs processors on a batch again and again. */
record WhileProcessor(Config config, Processor children) implements Processor {
    private static final Field<Boolean> AT_LEAST_ONCE = Field.withDefault(
            "at_least_once", Type.bool(), "false", "Whether the processors run once before the first check.");
    private static final Field<Integer> MAX_LOOPS =
            Field.withDefault("max_loops", Type.integer(0), "0", "Stop after this many loops; 0 is never.");
    private static final Field<Mapping> CHECK = Field.required(
            "check", Type.mapping(), "A query that gives a boolean. It reads the first message of the first batch.");
    private static final Field<List<ProcessorConfig>> PROCESSORS =
            Field.required("processors", Type.listOf(Type.processor()), "Run in each loop.");

    static final Component COMPONENT = Component.processor(
            "while",
            "Runs processors for as long as a check passes. If the check fails, the loop ends and the messages are flagged.",
            Type.block(AT_LEAST_ONCE, MAX_LOOPS, CHECK, PROCESSORS),
            (config, context) -> new WhileProcessor(config, context.processors(config.get(PROCESSORS))));

    @Override
    public List<List<Message>> process(List<Message> batch) throws InterruptedException {
        List<List<Message>> batches = List.of(batch);
        int most = config.get(MAX_LOOPS);
        for (long loops = 0; !batches.isEmpty() && (most == 0 || loops < most); loops++) {
            try {
                if (!(loops == 0 && config.get(AT_LEAST_ONCE))
                        && !config.get(CHECK).check(batches.get(0), 0)) {
                    break;
                }
            } catch (BloblangException failure) {
                return batches.stream()
                        .map(each -> BatchSteps.flagged(each, "the check of the loop failed: " + failure.getMessage()))
                        .toList();
            }
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            List<List<Message>> results = new ArrayList<>();
            for (List<Message> each : batches) {
                results.addAll(children.process(each));
            }
            batches = results;
        }
        return batches;
    }
}
