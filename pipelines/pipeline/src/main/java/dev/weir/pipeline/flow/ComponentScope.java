package dev.weir.pipeline.flow;

import dev.weir.pipeline.metrics.Meters;
import dev.weir.pipeline.schema.Redactor;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The identity of one component in logs and metrics. */
public record ComponentScope(String path, Logger log, Meters meters, Redactor redactor, LastError lastError) {
    public static ComponentScope root(String pipelineName, Redactor redactor) {
        Meters meters = new Meters(pipelineName.isEmpty() ? Map.of() : Map.of("stream", pipelineName));
        String logName = pipelineName.isEmpty() ? "pipeline" : "pipeline." + pipelineName;
        return new ComponentScope("root", LoggerFactory.getLogger(logName), meters, redactor, new LastError());
    }

    /** Call on the root. */
    public ComponentScope of(String label, String componentPath) {
        String name = label.isEmpty() ? componentPath.replaceFirst("^root\\.", "") : label;
        return new ComponentScope(
                componentPath,
                LoggerFactory.getLogger(log.getName() + "/" + name),
                meters.of(label, componentPath),
                redactor,
                lastError);
    }

    public String describe(Throwable failure) {
        return redactor.describe(failure);
    }

    /** The message must hold no secret. */
    public void noteError(Supplier<String> message) {
        lastError.set(path, message);
    }

    public void countBatch(FlushTrigger trigger) {
        meters.counter("batch_created", Map.of("mechanism", trigger.name().toLowerCase(Locale.ROOT)))
                .increment();
    }
}
