package dev.weir.pipeline.assembly;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.flow.ErrorHandling;
import dev.weir.pipeline.flow.Flow;
import dev.weir.pipeline.flow.Site;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.routing.WithholdFlagged;
import dev.weir.pipeline.schema.Blueprint;
import dev.weir.pipeline.stages.Destination;
import dev.weir.pipeline.stages.ForwardingBatcher;
import dev.weir.pipeline.stages.ProcessorStage;
import dev.weir.pipeline.stages.Rejection;
import dev.weir.pipeline.stages.WritingBatcher;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Wires outputs into stages. An instance stands for one position in the tree of outputs. */
final class Outputs {
    /** What the whole pipeline shares. */
    record Shared(Flow flow, Workshop workshop, int threads, Demand demand, List<Destination> destinations) {}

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
    private final Map<String, Route> resources;

    Outputs(Shared shared) {
        this(shared, OnRefusal.RETRY, new HashMap<>());
    }

    private Outputs(Shared shared, OnRefusal onRefusal, Map<String, Route> resources) {
        this.shared = shared;
        this.onRefusal = onRefusal;
        this.resources = resources;
    }

    Flow flow() {
        return shared.flow();
    }

    ErrorHandling errorHandling() {
        return shared.workshop().errorHandling();
    }

    boolean failuresAreHandled() {
        return onRefusal != OnRefusal.RETRY;
    }

    Outputs dropping() {
        return new Outputs(shared, OnRefusal.DROP, resources);
    }

    Outputs failingOver() {
        return new Outputs(shared, OnRefusal.FAIL_OVER, resources);
    }

    /** For a later tier of a fallback: a message that fails over into the queue that refused it would wait for itself. */
    Outputs withOwnResources() {
        return new Outputs(shared, onRefusal, new HashMap<>());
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
        Route processed = processed(site, shared.workshop().chain(blueprint.processors()), null, route);
        // The processors may change what is rejected, unless everything is.
        return blueprint.name().equals("reject") ? processed.rejecting(route.rejection()) : processed;
    }

    /** Forms batches by the policy, if there is one, and passes each on as a parcel. */
    Route batched(Site site, BatchPolicy policy, int maxInFlight, Route next) {
        if (policy.isNone()) {
            return next;
        }
        shared.demand().addBatches(policy, maxInFlight);
        Route processed = policy.processors().isEmpty()
                ? next
                : processed(site, shared.workshop().chainOf(policy), null, next);
        Route batched = processed
                .through(stage -> new ForwardingBatcher(flow(), site, policy, stage))
                .rejecting(null);
        // A flagged message would take its whole batch with it.
        return batched.withholdsFlagged() ? withholding(batched) : batched;
    }

    /** A batch for which {@code rejection} is certain is processed again in place of being passed on. */
    Route processed(Site site, Workshop.Chain chain, @Nullable Rejection rejection, Route next) {
        var plan = new ProcessorStage.Plan(
                chain,
                shared.threads(),
                failuresAreHandled(),
                rejection,
                next.withholdsFlagged() && !failuresAreHandled());
        return new Route(
                new ProcessorStage(flow(), site, plan, next.stage()),
                null,
                next.withholdsFlagged() && !chain.dealsWithErrors(),
                next.checksErrors());
    }

    private Route leaf(Blueprint blueprint, Site site) {
        Output output = shared.workshop().build(blueprint, Output.class, failuresAreHandled());
        OutputPolicy policy = output.policy();
        Destination destination = new Destination(output, site);
        shared.destinations().add(destination);
        shared.demand().addOutput(policy);
        boolean batchesItself = policy.batching().processors().isEmpty();
        if (batchesItself) {
            shared.demand().addBatches(policy.batching(), policy.maxInFlight());
        }
        Stage writer = new WritingBatcher(
                flow(),
                destination,
                batchesItself ? policy : policy.withBatching(BatchPolicy.NONE),
                onRefusal == OnRefusal.FAIL_OVER);
        Route route = new Route(policy.wantsInputOrder() ? inInputOrder(writer) : writer, null, false, false);
        if (errorHandling() != ErrorHandling.NONE && !blueprint.readsErrors()) {
            route = withholding(route);
        }
        if (!batchesItself) {
            route = batched(site, policy.batching(), policy.maxInFlight(), route);
        }
        return route.rejecting(blueprint.name().equals("reject") ? (batch, index) -> true : null);
    }

    private Route withholding(Route next) {
        return new Route(
                new WithholdFlagged(failuresAreHandled(), next.stage()), next.rejection(), true, next.checksErrors());
    }

    private static Stage inInputOrder(Stage writer) {
        return parcel -> writer.accept(parcel.claim().keepsInputOrder() ? parcel.withKey(INPUT_ORDER) : parcel);
    }
}
