package dev.weir.pipeline.processors;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.ProcessorConfig;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.flow.ErrorHandling;
import dev.weir.pipeline.flow.ProcessingAttempt;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs processors on a message again for as long as they flag it. */
record RetryProcessor(Config config, Processor children, boolean keepsEarlierErrors) {
    private static final Field<List<ProcessorConfig>> PROCESSORS =
            Field.required("processors", Type.listOf(Type.processor()), "What to try.");
    private static final Field<Integer> MAX_RETRIES =
            Field.withDefault("max_retries", Type.integer(0), "0", "Give up after this many tries in all; 0 is never.");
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
                    + " metadata `retry_count`, which counts the failed tries, and `backoff_duration`, in nanoseconds.",
            Type.block(PROCESSORS, MAX_RETRIES, BACKOFF, Field.tuning("parallel")),
            (config, context) -> {
                RetryProcessor retrying = new RetryProcessor(
                        config,
                        context.processors(config.get(PROCESSORS)),
                        ErrorHandling.of(context) != ErrorHandling.NONE);
                return BatchSteps.flatMapping((batch, index) -> retrying.run(batch.get(index)));
            });

    private List<Message> run(Message message) throws InterruptedException {
        Config backoff = config.get(BACKOFF);
        long startNanos = System.nanoTime();
        long waitNanos = backoff.get(FIRST).toNanos();
        long waitedNanos = 0;
        for (long tries = 1; ; tries++) {
            ProcessingAttempt attempt = ProcessingAttempt.current().nested();

            List<Message> results = BatchSteps.flatten(attempt.run(children, List.of(message.withoutError())));
            if (results.stream().allMatch(result -> result.error() == null)) {
                // That these processors worked says nothing about one that failed before them.
                return annotated(
                        keepsEarlierErrors
                                ? results.stream()
                                        .map(result -> result.withErrorOf(message))
                                        .toList()
                                : results,
                        tries - 1,
                        waitedNanos);
            }
            if (tries == config.get(MAX_RETRIES)
                    || (!backoff.get(PATIENCE).isZero()
                            && System.nanoTime() - startNanos + waitNanos
                                    > backoff.get(PATIENCE).toNanos())) {
                return annotated(results, tries, waitedNanos);
            }
            attempt.conclude(false);
            attempt.settleAt(0);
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
