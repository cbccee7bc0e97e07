package dev.weir.pipeline.processors;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.ProcessorConfig;
import dev.weir.pipeline.api.Type;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs processors on a message again for as long as they flag it. */
record Retrying(Config config, Processor children) {
    private static final Field<List<ProcessorConfig>> PROCESSORS =
            Field.required("processors", Type.listOf(Type.processor()), "What to try.");
    private static final Field<Integer> MAX_RETRIES =
            Field.withDefault("max_retries", Type.integer(0), "0", "Give up after this many retries; 0 is never.");
    private static final Field<Duration> FIRST = Field.withDefault(
            "initial_interval", Type.duration(), "500ms", "The first wait, which then doubles each time.");
    private static final Field<Duration> LONGEST =
            Field.withDefault("max_interval", Type.duration(), "10s", "The longest wait.");
    private static final Field<Duration> PATIENCE =
            Field.withDefault("max_elapsed_time", Type.duration(), "1m", "Give up after this long; 0s is never.");
    private static final Field<Config> BACKOFF =
            Field.withDefault("backoff", Type.block(FIRST, LONGEST, PATIENCE), "{}", "The waits between tries.");

    static final Component COMPONENT = Component.processor(
            "retry",
            "Runs processors on each message, and again on the original while they flag it. Its key waits meanwhile. Sets the"
                    + " metadata `retry_count` and `backoff_duration`, in nanoseconds.",
            Type.block(PROCESSORS, MAX_RETRIES, BACKOFF, Field.tuning("parallel")),
            (config, context) -> {
                Retrying retrying = new Retrying(config, context.processors(config.get(PROCESSORS)));
                return Batches.flatMapping(
                        (batch, index) -> retrying.run(batch.get(index).withoutError()));
            });

    private List<Message> run(Message message) throws InterruptedException {
        Config backoff = config.get(BACKOFF);
        long startNanos = System.nanoTime();
        long waitNanos = backoff.get(FIRST).toNanos();
        long waitedNanos = 0;
        for (long retries = 0; ; retries++) {
            List<Message> results = Batches.flatten(children.process(List.of(message)));
            boolean exhausted = (config.get(MAX_RETRIES) > 0 && retries == config.get(MAX_RETRIES))
                    || (!backoff.get(PATIENCE).isZero()
                            && System.nanoTime() - startNanos + waitNanos
                                    > backoff.get(PATIENCE).toNanos());
            if (exhausted || results.stream().allMatch(result -> result.error() == null)) {
                return annotated(results, retries, waitedNanos);
            }
            // Never 0, which would not notice an interrupt.
            TimeUnit.NANOSECONDS.sleep(Math.max(1, waitNanos));
            waitedNanos += waitNanos;
            waitNanos = Math.min(2 * waitNanos, backoff.get(LONGEST).toNanos());
        }
    }

    private static List<Message> annotated(List<Message> results, long retries, long waitedNanos) {
        return results.stream()
                .map(result ->
                        result.withMetadata("retry_count", retries).withMetadata("backoff_duration", waitedNanos))
                .toList();
    }
}
