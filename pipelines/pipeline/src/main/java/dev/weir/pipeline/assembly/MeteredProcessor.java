package dev.weir.pipeline.assembly;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.metrics.LatencySummary;
import dev.weir.pipeline.metrics.Meters;
import dev.weir.pipeline.schema.ComponentConfig;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.UnaryOperator;

/** Counts what passes a processor, and turns its exceptions into flags on the messages. */
final class MeteredProcessor implements Processor {
    private final Processor processor;
    private final ComponentScope scope;
    private final Map<String, String> identity;
    private final LongAdder received;
    private final LongAdder batchesReceived;
    private final LongAdder sent;
    private final LongAdder batchesSent;
    private final LongAdder errors;
    private final LatencySummary latency;
    private final AtomicBoolean reportedAnError = new AtomicBoolean();

    MeteredProcessor(Processor processor, ComponentConfig component, ComponentScope scope) {
        this.identity = Map.of(
                "name",
                component.name(),
                "label",
                component.label(),
                "path",
                component.path().replaceFirst("^root\\.", ""));
        this.processor = processor;
        this.scope = scope;
        Meters meters = scope.meters();
        this.received = meters.counter("processor_received");
        this.batchesReceived = meters.counter("processor_batch_received");
        this.sent = meters.counter("processor_sent");
        this.batchesSent = meters.counter("processor_batch_sent");
        this.errors = meters.counter("processor_error");
        this.latency = meters.latency("processor_latency_ns");
    }

    @Override
    public List<List<Message>> process(List<Message> batch) throws InterruptedException {
        received.add(batch.size());
        batchesReceived.increment();
        long startNanos = System.nanoTime();
        List<List<Message>> results = processOrFlag(batch);
        latency.record(System.nanoTime() - startNanos);
        boolean anyEmpty = false;
        boolean anyFlagged = false;
        for (List<Message> result : results) {
            anyEmpty |= result.isEmpty();
            sent.add(result.size());
            for (int i = 0; i < result.size(); i++) {
                anyFlagged |= result.get(i).error() != null;
            }
        }
        List<List<Message>> kept =
                anyEmpty ? results.stream().filter(result -> !result.isEmpty()).toList() : results;
        batchesSent.add(kept.size());
        return anyFlagged ? noteErrors(kept) : kept;
    }

    private List<List<Message>> processOrFlag(List<Message> batch) throws InterruptedException {
        try {
            return processor.process(batch);
        } catch (RuntimeException | StackOverflowError e) {
            String reason = scope.describe(e);
            return List.of(
                    batch.stream().map(message -> message.withError(reason)).toList());
        }
    }

    /** Errors reach logs and dead letters, so the new ones lose their secrets here. */
    private List<List<Message>> noteErrors(List<List<Message>> results) {

        UnaryOperator<Message> note = message -> {
            String error = message.error();
            if (error == null || !message.errorSource().isEmpty()) {
                return message;
            }
            String reason = scope.redactor().redact(error);
            errors.increment();
            scope.noteError(() -> reason);
            if (reportedAnError.compareAndSet(false, true)) {
                scope.log().warn("A message failed and is flagged: {}. Later failures are logged at DEBUG.", reason);
            } else {
                scope.log().debug("A message failed and is flagged: {}", reason);
            }
            return message.withError(reason, identity);
        };
        return results.stream()
                .map(result -> result.stream().map(note).toList())
                .toList();
    }
}
