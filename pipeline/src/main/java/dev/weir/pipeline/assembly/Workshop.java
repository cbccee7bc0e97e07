package dev.weir.pipeline.assembly;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Cache;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.ProcessorConfig;
import dev.weir.pipeline.api.RateLimit;
import dev.weir.pipeline.api.Resource;
import dev.weir.pipeline.flow.ErrorHandling;
import dev.weir.pipeline.flow.Site;
import dev.weir.pipeline.metrics.Meters;
import dev.weir.pipeline.schema.Blueprint;
import dev.weir.pipeline.schema.Recipe;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleSupplier;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.slf4j.Logger;

/** Calls the factories of a pipeline's components, and remembers what it must close. */
public final class Workshop {
    /** Processors that run one after another. {@code dealsWithErrors} is whether a flagged message may leave them fit to be written. */
    public record Chain(Processor processor, boolean dealsWithErrors) implements Processor {
        @Override
        public List<List<Message>> process(List<Message> batch) throws InterruptedException {
            return processor.process(batch);
        }
    }

    private record Built(AutoCloseable component, Site site) {}

    private final Site root;
    private final Map<String, Blueprint> resources;
    private final List<String> defaultBrokers;
    private Optional<InetSocketAddress> httpAddress = Optional.empty();
    private final long byteBudget;
    private final ErrorHandling errorHandling;
    private final Map<String, Chain> sharedProcessors = new HashMap<>();
    private final Map<String, Object> sharedResources = new HashMap<>();
    private final Map<Class<?>, Object> singletons = new HashMap<>();
    private final Deque<Built> built = new ArrayDeque<>();

    /** Grows whenever a processor that deals with errors is handed out, however deeply it is nested. */
    private int errorHandlers;

    public Workshop(
            Site root,
            Map<String, Blueprint> resources,
            List<String> defaultBrokers,
            long byteBudget,
            ErrorHandling errorHandling) {
        this.errorHandling = errorHandling;
        singletons.put(ErrorHandling.class, errorHandling);
        this.root = root;
        this.resources = resources;
        this.defaultBrokers = defaultBrokers;
        this.byteBudget = byteBudget;
    }

    ErrorHandling errorHandling() {
        return errorHandling;
    }

    void serveHttpAt(InetSocketAddress address) {
        httpAddress = Optional.of(address);
    }

    public Processor processor(Blueprint blueprint) {
        if (!(blueprint.plan() instanceof Blueprint.Reference reference)) {
            if (blueprint.name().matches("catch|try_catch")
                    || (blueprint.readsErrors() && !blueprint.name().matches("log|metric"))) {
                errorHandlers++;
            }
            Processor metered =
                    new MeteredProcessor(build(blueprint, Processor.class, false), blueprint, siteOf(blueprint));
            return errorHandling == ErrorHandling.STRICT ? ErrorHandling.skippingFlagged(metered) : metered;
        }
        Chain shared = sharedProcessors.get(reference.label());
        if (shared == null) {
            shared = chain(List.of(resolve(reference)));
            sharedProcessors.put(reference.label(), shared);
        }
        errorHandlers += shared.dealsWithErrors() ? 1 : 0;
        return shared;
    }

    /** Throws {@link BuildFailure} if the factory fails */
    @SuppressWarnings("unchecked") // Only Component makes recipes, and it makes them for this context.
    public <T extends AutoCloseable> T build(Blueprint blueprint, Class<T> kind, boolean failuresAreHandled) {
        Site site = siteOf(blueprint);
        if (!(blueprint.plan() instanceof Recipe<?> recipe)) {
            throw new BuildFailure(blueprint.place(), blueprint.name() + " exists only inside a pipeline");
        }
        try {
            T component = kind.cast(((Recipe<Context>) recipe).create(new SiteContext(site, failuresAreHandled)));
            built.push(new Built(component, site));
            return component;
        } catch (BuildFailure e) {
            throw e;
        } catch (Exception e) {
            throw new BuildFailure(blueprint.place(), blueprint.name() + ": " + site.describe(e));
        }
    }

    /** Closes everything, the last built first, and returns the first failure. */
    public Optional<String> close() {
        List<String> failures = new ArrayList<>();
        for (Built next = built.poll(); next != null; next = built.poll()) {
            try {
                next.component().close();
            } catch (Exception e) {
                failures.add(next.site().path() + " failed to close: " + root.describe(e));
            }
        }
        return failures.stream().findFirst();
    }

    Blueprint resolve(Blueprint.Reference reference) {
        return requireNonNull(resources.get(reference.label()));
    }

    Site siteOf(Blueprint blueprint) {
        return root.of(blueprint.label(), blueprint.path());
    }

    private Object metered(Resource<?> resource) {
        Blueprint blueprint = requireNonNull(resources.get(resource.label()));
        Meters meters = siteOf(blueprint).meters();
        if (resource.type() == Cache.class) {
            return new MeteredCache(build(blueprint, Cache.class, false), meters);
        }
        RateLimit limit = build(blueprint, RateLimit.class, false);
        LongAdder checked = meters.counter("rate_limit_checked");
        LongAdder triggered = meters.counter("rate_limit_triggered");
        return (RateLimit) () -> {
            Duration wait = limit.tryAcquire();
            checked.increment();
            triggered.add(wait.isZero() ? 0 : 1);
            return wait;
        };
    }

    public Chain chain(List<Blueprint> blueprints) {
        int before = errorHandlers;
        Processor chain =
                Processor.chain(blueprints.stream().map(this::processor).toList());
        return new Chain(chain, errorHandlers > before);
    }

    /** A batch policy's processors, whose results are one batch again. */
    Chain chainOf(BatchPolicy policy) {
        Chain chain = chain(
                policy.processors().stream().map(ProcessorConfig::blueprint).toList());
        return new Chain(
                batch -> List.of(
                        chain.process(batch).stream().flatMap(List::stream).toList()),
                chain.dealsWithErrors());
    }

    private final class SiteContext implements Context {
        private final Site site;
        private final boolean failuresAreHandled;

        SiteContext(Site site, boolean failuresAreHandled) {
            this.site = site;
            this.failuresAreHandled = failuresAreHandled;
        }

        @Override
        public String path() {
            return site.path();
        }

        @Override
        public Logger logger() {
            return site.log();
        }

        @Override
        public String describe(Throwable failure) {
            return site.describe(failure);
        }

        @Override
        public Processor processor(ProcessorConfig config) {
            return Workshop.this.processor(config.blueprint());
        }

        @Override
        public <T> T resource(Resource<T> resource) {
            Object found = sharedResources.get(resource.label());
            if (found == null) {
                found = metered(resource);
                sharedResources.put(resource.label(), found);
            }
            return resource.type().cast(found);
        }

        @Override
        public <T> T shared(Class<T> type, Supplier<T> ifFirst) {
            return type.cast(singletons.computeIfAbsent(type, unused -> ifFirst.get()));
        }

        @Override
        public LongConsumer timer(String name, Map<String, String> labels) {
            return site.meters().latency(name, labels)::record;
        }

        @Override
        public LongConsumer counter(String name, Map<String, String> labels) {
            return site.meters().counter(name, labels)::add;
        }

        @Override
        public DoubleConsumer sum(String name, Map<String, String> labels) {
            return site.meters().sum(name, labels)::add;
        }

        @Override
        public Runnable gauge(String name, Map<String, String> labels, DoubleSupplier value) {
            return site.meters().gauge(name, labels, value);
        }

        @Override
        public Optional<InetSocketAddress> defaultHttpAddress() {
            return httpAddress;
        }

        @Override
        public List<String> defaultBrokers() {
            return defaultBrokers;
        }

        @Override
        public long byteBudget() {
            return byteBudget;
        }

        @Override
        public boolean failuresAreHandled() {
            return failuresAreHandled;
        }
    }
}
