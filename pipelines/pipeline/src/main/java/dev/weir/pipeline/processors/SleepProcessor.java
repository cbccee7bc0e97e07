package dev.weir.pipeline.processors;

import dev.weir.bloblang.Interpolation;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Waits for each message. */
final class SleepProcessor {
    private static final Field<Interpolation> DURATION = Field.required(
            "duration",
            Type.interpolation().convert(duration -> {
                duration.constant().ifPresent(Type::parseDuration);
                return duration;
            }),
            "How long to wait, such as `10ms`.");

    static final Component COMPONENT = Component.processor(
            "sleep",
            "Waits once for each message. Other keys go on meanwhile.",
            Type.block(DURATION),
            (config, context) -> {
                Interpolation duration = config.get(DURATION);
                Duration constant = duration.constant().map(Type::parseDuration).orElse(null);
                return BatchSteps.flatMapping((batch, index) -> {
                    try {
                        pause(constant != null ? constant : Type.parseDuration(duration.text(batch, index)));
                    } catch (IllegalArgumentException failure) {
                        context.logger().error("Not sleeping for a message: {}", context.describe(failure));
                    }
                    return List.of(batch.get(index));
                });
            });

    private SleepProcessor() {}

    /** Thread.sleep would round up to whole milliseconds. */
    private static void pause(Duration duration) throws InterruptedException {
        long endNanos = System.nanoTime() + duration.toNanos();
        for (long left = duration.toNanos(); left > 0; left = endNanos - System.nanoTime()) {
            LockSupport.parkNanos(left);
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
        }
    }
}
