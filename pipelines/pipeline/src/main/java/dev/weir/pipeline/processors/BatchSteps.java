package dev.weir.pipeline.processors;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;

/** Steps that several processors share. */
final class BatchSteps {
    private BatchSteps() {}

    /** Replaces each message with any number of others, in one batch. A message that fails is flagged and kept. */
    static Processor flatMapping(Step step) {
        return batch -> {
            List<Message> results = new ArrayList<>(batch.size());
            BatchGrowth growth = new BatchGrowth(batch);
            for (int index = 0; index < batch.size(); index++) {
                try {
                    List<Message> made = step.apply(batch, index);
                    growth.count(batch.get(index), made);
                    results.addAll(made);
                } catch (IOException | IllegalArgumentException failure) {
                    results.add(batch.get(index).withError(reasonOf(failure)));
                }
            }
            return List.of(results);
        };
    }

    static List<Message> flagged(List<Message> batch, String reason) {
        return batch.stream().map(message -> message.withError(reason)).toList();
    }

    static ThreadFactory daemons(String name) {
        return work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    static String reasonOf(Exception failure) {
        return failure.getMessage() == null ? failure.toString() : failure.getMessage();
    }

    static List<Message> flatten(List<List<Message>> batches) {
        return batches.size() == 1
                ? batches.get(0)
                : batches.stream().flatMap(List::stream).toList();
    }

    interface Step {
        List<Message> apply(List<Message> batch, int index) throws IOException, InterruptedException;
    }
}
