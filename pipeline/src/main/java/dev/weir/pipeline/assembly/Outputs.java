package dev.weir.pipeline.assembly;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.flow.Flow;
import dev.weir.pipeline.flow.Site;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.schema.Blueprint;
import dev.weir.pipeline.stages.Destination;
import dev.weir.pipeline.stages.ForwardingBatcher;
import dev.weir.pipeline.stages.ProcessorStage;
import dev.weir.pipeline.stages.WritingBatcher;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Wires outputs into stages. An instance stands for one position in the tree of outputs. */
final class Outputs {
    /** What the whole pipeline shares. */
    record Shared(Flow flow, Workshop workshop, int threads, Demand demand, List<Destination> destinations) {}

    private final Shared shared;
    private final boolean failuresAreHandled;
    private final Map<String, Route> resources;

    Outputs(Shared shared) {
        this(shared, false, new HashMap<>());
    }

    private Outputs(Shared shared, boolean failuresAreHandled, Map<String, Route> resources) {
        this.shared = shared;
        this.failuresAreHandled = failuresAreHandled;
        this.resources = resources;
    }

    Flow flow() {
        return shared.flow();
    }

    Outputs withFailuresHandled() {
        return new Outputs(shared, true, resources);
    }

    /** For a later tier of a fallback: a message that fails over into the queue that refused it would wait for itself. */
    Outputs withOwnResources() {
        return new Outputs(shared, failuresAreHandled, new HashMap<>());
    }

    Route route(Blueprint blueprint) {
        Site site = shared.workshop().siteOf(blueprint);
        Route route;
        if (blueprint.plan() instanceof Blueprint.Reference reference) {
            route = resources.get(reference.label());
            if (route == null) {
                route = route(shared.workshop().resolve(reference));
                resources.put(reference.label(), route);
            }
        } else if (blueprint.plan() instanceof Route.Wrapper wrapper) {
            route = wrapper.wire(this, site);
        } else {
            route = leaf(blueprint, site);
        }
        if (blueprint.processors().isEmpty()) {
            return route;
        }
        Stage processed = processed(site, shared.workshop().chain(blueprint.processors()), route.stage());
        // The processors may change what is rejected, unless everything is.
        return new Route(processed, blueprint.name().equals("reject") ? route.rejection() : null);
    }

    /** Forms batches by the policy, if there is one, and passes each on as a parcel. */
    Stage batched(Site site, BatchPolicy policy, int maxInFlight, Stage next) {
        if (policy.isNone()) {
            return next;
        }
        shared.demand().addBatches(policy, maxInFlight);
        Stage processed = policy.processors().isEmpty()
                ? next
                : processed(site, shared.workshop().chainOf(policy), next);
        return new ForwardingBatcher(flow(), site, policy, processed);
    }

    private Route leaf(Blueprint blueprint, Site site) {
        Output output = shared.workshop().build(blueprint, Output.class, failuresAreHandled);
        OutputPolicy policy = output.policy();
        Destination destination = new Destination(output, site);
        shared.destinations().add(destination);
        shared.demand().addWrites(policy.maxInFlight());
        Stage stage;
        if (policy.batching().processors().isEmpty()) {
            shared.demand().addBatches(policy.batching(), policy.maxInFlight());
            stage = new WritingBatcher(flow(), destination, policy);
        } else {
            Stage writer = new WritingBatcher(flow(), destination, policy.withBatching(BatchPolicy.NONE));
            stage = batched(site, policy.batching(), policy.maxInFlight(), writer);
        }
        return new Route(stage, blueprint.name().equals("reject") ? (batch, index) -> true : null);
    }

    private Stage processed(Site site, Processor processor, Stage next) {
        var plan = new ProcessorStage.Plan(processor, shared.threads(), failuresAreHandled, null);
        return new ProcessorStage(flow(), site, plan, next);
    }
}
