package dev.weir.pipeline.processors;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.ProcessorConfig;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.flow.ProcessingAttempt;
import java.io.IOException;
import java.util.List;

/** Runs processors on the messages of a batch at the same time. */
final class ParallelProcessor implements Processor {
    private static final Field<Integer> CAP = Field.withDefault(
            "cap",
            Type.integer(0),
            "0",
            "How many messages of a batch run at once. With 0, up to " + ConcurrentSteps.MOST_AT_ONCE
                    + " do, which is also the most.");
    private static final Field<List<ProcessorConfig>> PROCESSORS = Field.required(
            "processors", Type.listOf(Type.processor()), "Run on each message as if it were a batch of one.");

    static final Component COMPONENT = Component.processor(
            "parallel",
            "As `for_each`, but for several messages at once, also if they have the same key. The results keep the order of the batch.",
            Type.block(CAP, PROCESSORS),
            ParallelProcessor::new);

    private final int cap;
    private final Processor children;
    private final ConcurrentSteps steps = new ConcurrentSteps();

    private ParallelProcessor(Config config, Context context) {
        cap = config.get(CAP) == 0 ? Integer.MAX_VALUE : config.get(CAP);
        children = context.processors(config.get(PROCESSORS));
    }

    @Override
    public List<List<Message>> process(List<Message> batch) throws InterruptedException {
        BatchGrowth growth = new BatchGrowth(batch);
        return List.of(BatchSteps.flatten(steps.run(batch.size(), cap, index -> {
            long before = ProcessingAttempt.current().expandedBytes();
            List<Message> made = BatchSteps.flatten(children.process(List.of(batch.get(index))));
            try {
                growth.count(batch.get(index), made, before);
                return made;
            } catch (IOException tooLarge) {
                return List.of(batch.get(index).withError(BatchSteps.reasonOf(tooLarge)));
            }
        })));
    }

    @Override
    public void close() {
        steps.close();
    }
}
