package dev.weir.pipeline.api;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a batch into any number of batches. Many threads call one instance at once. */
@FunctionalInterface
public interface Processor extends AutoCloseable {
    /**
     * The source records of the batch are acknowledged once every returned message has been written, so returning none
     * acknowledges them at once. Flag a message that fails with {@link Message#withError} and return it with the rest. If
     * this throws a runtime exception, the whole batch goes on unchanged and flagged.
     *
     * @return empty batches among these are dropped
     * @throws InterruptedException when the pipeline gives up on the batch, which is then not acknowledged
     */
    List<List<Message>> process(List<Message> batch) throws InterruptedException;

    @Override
    default void close() {}

    /** Applies a function to each message. Null drops the message, and a runtime exception flags it. */
    static Processor forEach(Function<Message, @Nullable Message> function) {
        return batch -> {
            List<Message> results = new ArrayList<>(batch.size());
            for (Message message : batch) {
                try {
                    Message result = function.apply(message);
                    if (result != null) {
                        results.add(result);
                    }
                } catch (RuntimeException e) {
                    results.add(message.withError(e.getMessage() == null ? e.toString() : e.getMessage()));
                }
            }
            return List.of(results);
        };
    }

    /** Runs each processor on every batch that the one before it returned. Closing the chain does not close them. */
    static Processor chain(List<Processor> processors) {
        return batch -> {
            List<List<Message>> batches = List.of(batch);
            for (Processor processor : processors) {
                List<List<Message>> results = new ArrayList<>(batches.size());
                for (List<Message> next : batches) {
                    if (!next.isEmpty()) {
                        results.addAll(processor.process(next));
                    }
                }
                batches = results;
            }
            return batches;
        };
    }
}
