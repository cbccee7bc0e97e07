package dev.weir.pipeline.assembly;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.ErrorHandling;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.flow.StageScheduler;
import dev.weir.pipeline.routing.WithholdFlagged;
import dev.weir.pipeline.schema.ComponentConfig;
import dev.weir.pipeline.stages.ForwardingBatcher;
import dev.weir.pipeline.stages.OutputWriter;
import dev.weir.pipeline.stages.ProcessorStage;
import dev.weir.pipeline.stages.RejectionTest;
import dev.weir.pipeline.stages.WritingBatcher;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Wires outputs into stages. An instance stands for one position in the tree of outputs. */
final class OutputBuilder {
    /** What the whole pipeline shares. */
    record Shared(
            StageScheduler scheduler,
            ComponentBuilder builder,
            int threads,
            WindowDemand demand,
            List<PipelineGraph.Sink> sinks,
            WrittenCount written,
            List<String> referenced) {}

    /** What the nearest wrapper that acts on refusals does with them. */
    private enum OnRefusal {
        RETRY,
        DROP,
        FAIL_OVER
    }

    /** The key under which an output that is one sequence queues the records that have none. */
    private static final Object INPUT_ORDER = new Object();

    private final Shared shared;
    private final OnRefusal onRefusal;
    private final Map<String, OutputRoute> resources;

    OutputBuilder(Shared shared) {
        this(shared, OnRefusal.RETRY, new HashMap<>());
    }

    private OutputBuilder(Shared shared, OnRefusal onRefusal, Map<String, OutputRoute> resources) {
        this.shared = shared;
        this.onRefusal = onRefusal;
        this.resources = resources;
    }

    StageScheduler scheduler() {
        return shared.scheduler();
    }

    /** The labels of the output resources that routes have led to so far, once for each time. */
    List<String> referenced() {
        return shared.referenced();
    }

    WrittenCount written() {
        return shared.written();
    }

    ErrorHandling errorHandling() {
        return shared.builder().errorHandling();
    }

    boolean failuresAreHandled() {
        return onRefusal != OnRefusal.RETRY;
    }

    OutputBuilder dropping() {
        return new OutputBuilder(shared, OnRefusal.DROP, resources);
    }

    OutputBuilder failingOver() {
        return new OutputBuilder(shared, OnRefusal.FAIL_OVER, resources);
    }

    /** For a later tier of a fallback: a message that fails over into the queue that refused it would wait for itself. */
    OutputBuilder withOwnResources() {
        return new OutputBuilder(shared, onRefusal, new HashMap<>());
    }

    OutputRoute route(ComponentConfig component) {
        ComponentScope scope = shared.builder().scopeOf(component);
        OutputRoute route;
        if (component.plan() instanceof ComponentConfig.Reference reference) {
            shared.referenced().add(reference.label());
            route = resources.get(reference.label());
            if (route == null) {
                route = route(shared.builder().resolve(reference));
                resources.put(reference.label(), route);
            }
        } else if (component.plan() instanceof OutputRoute.Wrapper wrapper) {
            route = wrapper.wire(this, scope);
        } else {
            route = leaf(component, scope);
        }
        if (component.processors().isEmpty()) {
            return route;
        }
        OutputRoute processed = processed(scope, shared.builder().chain(component.processors()), null, route);
        // The processors may change what is rejected, unless everything is.
        return component.name().equals("reject") ? processed.rejecting(route.rejection()) : processed;
    }

    /** Forms batches by the policy, if there is one, and passes each on whole. */
    OutputRoute batched(ComponentScope scope, BatchPolicy policy, int maxInFlight, OutputRoute next) {
        if (policy.isNone()) {
            return next;
        }
        shared.demand().addBatches(policy, maxInFlight);
        OutputRoute processed = policy.processors().isEmpty()
                ? next
                : processed(scope, shared.builder().chainOf(policy), null, next);
        OutputRoute batched = processed
                .through(stage -> new ForwardingBatcher(scheduler(), scope, policy, stage))
                .rejecting(null);
        // A flagged message would take its whole batch with it.
        return batched.withholdsFlagged() ? withholding(batched) : batched;
    }

    /** A batch for which {@code rejection} is certain is processed again in place of being passed on. */
    OutputRoute processed(
            ComponentScope scope, ComponentBuilder.Chain chain, @Nullable RejectionTest rejection, OutputRoute next) {
        var plan = new ProcessorStage.Plan(
                chain,
                shared.threads(),
                failuresAreHandled(),
                rejection,
                (batch, index) -> !failuresAreHandled() && next.withholds(batch, index));
        return new OutputRoute(
                new ProcessorStage(scheduler(), scope, plan, next.stage()),
                null,
                next.withholdsFlagged() && !chain.dealsWithErrors(),
                next.checksErrors());
    }

    private OutputRoute leaf(ComponentConfig component, ComponentScope scope) {
        Output output = shared.builder().build(component, Output.class, failuresAreHandled());
        OutputPolicy policy = output.policy();
        if (component.readsBatch() && !policy.batching().waits()) {
            // What has gathered depends on timing, and so would the values of the fields.
            policy = policy.withBatching(BatchPolicy.NONE);
        }
        OutputWriter destination = new OutputWriter(output, scope);
        shared.written().add(destination::sent);
        shared.demand().addOutput(policy);
        boolean batchesItself = policy.batching().processors().isEmpty();
        if (batchesItself) {
            shared.demand().addBatches(policy.batching(), policy.maxInFlight());
        }
        WritingBatcher writer = new WritingBatcher(
                scheduler(),
                destination,
                batchesItself ? policy : policy.withBatching(BatchPolicy.NONE),
                onRefusal == OnRefusal.FAIL_OVER);
        shared.sinks().add(new PipelineGraph.Sink(component.name(), writer, failuresAreHandled()));
        OutputRoute route =
                new OutputRoute(policy.wantsInputOrder() ? inInputOrder(writer) : writer, null, false, false);
        if (errorHandling() != ErrorHandling.NONE && !component.readsErrors()) {
            route = withholding(route);
        }
        if (!batchesItself) {
            route = batched(scope, policy.batching(), policy.maxInFlight(), route);
        }
        return route.rejecting(component.name().equals("reject") ? (batch, index) -> true : null);
    }

    private OutputRoute withholding(OutputRoute next) {
        return new OutputRoute(
                new WithholdFlagged(failuresAreHandled(), next.stage()), next.rejection(), true, next.checksErrors());
    }

    private static Stage inInputOrder(Stage writer) {
        return keyed -> writer.accept(keyed.sources().keepsInputOrder() ? keyed.withKey(INPUT_ORDER) : keyed);
    }
}
