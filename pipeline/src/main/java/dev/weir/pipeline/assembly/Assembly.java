package dev.weir.pipeline.assembly;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Ordering;
import dev.weir.pipeline.engine.Source;
import dev.weir.pipeline.engine.Window;
import dev.weir.pipeline.flow.Complaints;
import dev.weir.pipeline.flow.Flow;
import dev.weir.pipeline.flow.Site;
import dev.weir.pipeline.schema.Blueprint;
import dev.weir.pipeline.stages.Destination;
import dev.weir.pipeline.stages.Repartitioner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A pipeline with its components built and its stages wired, from the output backwards. Nothing runs yet. */
public final class Assembly {
    public record Reader(Input input, Source source) {}

    /** What the config comes to, for showing. */
    public record Outline(String input, String output, Set<Ordering> orderings, boolean computesKeys, int threads) {}

    private final Site site;
    private final Config config;
    private final Set<Ordering> orderings = EnumSet.noneOf(Ordering.class);
    private final Config pipeline;
    private final Outputs.Shared shared;
    private final Outputs outputs;
    private final List<Reader> readers = new ArrayList<>();
    private final Set<String> inputResourcesInUse = new HashSet<>();

    private Assembly(Plan plan, Flow flow, Site site, List<String> defaultBrokers) {
        this.site = site;
        this.config = plan.config();
        this.pipeline = plan.config().get(Layout.PIPELINE);
        List<String> configured = plan.config().get(ProcessLayout.REDPANDA).get(ProcessLayout.SEED_BROKERS);
        var workshop = new Workshop(
                site,
                plan.resources(),
                configured.isEmpty() ? defaultBrokers : configured,
                flow.budget().limit(),
                plan.errorHandling());
        Config http = plan.config().get(ProcessLayout.HTTP);
        if (http.get(ProcessLayout.HTTP_ENABLED)) {
            workshop.serveHttpAt(http.get(ProcessLayout.HTTP_ADDRESS));
        }
        this.shared = new Outputs.Shared(flow, workshop, plan.threads(), new Demand(), new ArrayList<>());
        this.outputs = new Outputs(shared);
    }

    /** Throws {@link BuildFailure} having closed whatever was built */
    public static Assembly of(Plan plan, Flow flow, Site site, List<String> defaultBrokers) {
        Assembly assembly = new Assembly(plan, flow, site, defaultBrokers);
        try {
            Route middle = assembly.middle(assembly.outputs.route(plan.config().get(Layout.OUTPUT)));
            assembly.addInput(plan.config().get(Layout.INPUT), middle);
        } catch (RuntimeException e) {
            assembly.close().ifPresent(site.log()::warn);
            throw e;
        }
        Runnable unused = site.meters().gauge("pipeline_buffered_bytes", Map.of(), flow.budget()::used);
        return assembly;
    }

    public Site site() {
        return site;
    }

    public Flow flow() {
        return shared.flow();
    }

    public List<Reader> readers() {
        return readers;
    }

    public List<Destination> destinations() {
        return shared.destinations();
    }

    public Outline outline() {
        return new Outline(
                config.get(Layout.INPUT).name(),
                config.get(Layout.OUTPUT).name(),
                Set.copyOf(orderings),
                pipeline.isSet(Layout.PARTITIONING),
                shared.threads());
    }

    public Duration longestPeriod() {
        return shared.demand().longestPeriod();
    }

    /** Returns the first failure. */
    public Optional<String> close() {
        return shared.workshop().close();
    }

    private Route middle(Route output) {
        Site middle = site.of("", "root.pipeline");
        List<Blueprint> processors = pipeline.get(Layout.PROCESSORS);
        Route processed = processors.isEmpty()
                ? output
                : outputs.processed(middle, shared.workshop().chain(processors), output.rejection(), output);
        return pipeline.get(Layout.PARTITIONING)
                .map(key -> processed.through(
                        next -> new Repartitioner(key, new Complaints(middle, flow().timers()), next)))
                .orElse(processed);
    }

    private void addInput(Blueprint blueprint, Route downstream) {
        Workshop workshop = shared.workshop();
        Site inputSite = workshop.siteOf(blueprint);
        Route next = blueprint.processors().isEmpty()
                ? downstream
                : outputs.processed(inputSite, workshop.chain(blueprint.processors()), null, downstream);
        if (blueprint.plan() instanceof Blueprint.Reference reference) {
            if (!inputResourcesInUse.add(reference.label())) {
                throw new BuildFailure(blueprint.place(), "the input '" + reference.label() + "' is read twice");
            }
            addInput(workshop.resolve(reference), next);
        } else if (blueprint.plan() instanceof BrokerInput broker) {
            Route batched = outputs.batched(inputSite, broker.batching(), shared.threads(), next);
            for (int copy = 0; copy < broker.copies(); copy++) {
                broker.inputs().forEach(child -> addInput(child, batched));
            }
        } else {
            addReader(workshop.build(blueprint, Input.class, false), inputSite, next);
        }
    }

    private void addReader(Input input, Site inputSite, Route next) {
        InputPolicy policy = input.policy();
        shared.demand().addPeriod(policy.batching());
        Route first = policy.batching().processors().isEmpty()
                ? next
                : outputs.processed(inputSite, shared.workshop().chainOf(policy.batching()), null, next);
        boolean repartitioned = pipeline.isSet(Layout.PARTITIONING);
        Ordering ordering =
                repartitioned ? Ordering.KEY : pipeline.get(Layout.ORDERING).orElse(policy.defaultOrdering());
        orderings.add(ordering);
        Window window = shared.demand().windowFor(policy, ordering, shared.threads());
        boolean holdsFailures = (policy.replaysNacks() && !policy.isFinite()) || ErrorFields.retriesForEver(config);
        // Requests that each wait for their own answer have no order.
        boolean keepsInputOrder = shared.demand().wantsInputOrder()
                && ordering == Ordering.KEY
                && (policy.replaysNacks() || policy.isFinite() || policy.isCheckpointed());
        // Until its key has been computed, a record may share it with any other.
        Source source = new Source(
                inputSite,
                policy,
                repartitioned ? Ordering.PARTITION : ordering,
                window,
                holdsFailures,
                keepsInputOrder,
                first.stage());
        readers.add(new Reader(input, source));
    }
}
