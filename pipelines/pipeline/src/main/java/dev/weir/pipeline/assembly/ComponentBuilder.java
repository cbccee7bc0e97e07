package dev.weir.pipeline.assembly;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Cache;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.ProcessorConfig;
import dev.weir.pipeline.api.RateLimit;
import dev.weir.pipeline.api.Resource;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.ErrorHandling;
import dev.weir.pipeline.metrics.Meters;
import dev.weir.pipeline.schema.BoundFactory;
import dev.weir.pipeline.schema.ComponentConfig;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleSupplier;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.slf4j.Logger;

/** Calls the factories of a pipeline's components, and remembers what it must close. */
public final class ComponentBuilder {
    /** Processors that run one after another. {@code dealsWithErrors} is whether a flagged message may leave them fit to be written. */
    public record Chain(Processor processor, boolean dealsWithErrors) implements Processor {
        @Override
        public List<List<Message>> process(List<Message> batch) throws InterruptedException {
            return processor.process(batch);
        }
    }

    private record Built(AutoCloseable component, ComponentScope scope) {}

    private final ComponentScope root;
    private final Map<String, ComponentConfig> resources;
    private final List<String> defaultBrokers;
    private volatile boolean inputsReplay = true;
    private boolean hasWindows;
    private Optional<InetSocketAddress> httpAddress = Optional.empty();
    private Optional<String> defaultRegistry = Optional.empty();
    private final long byteBudget;
    private final ErrorHandling errorHandling;
    private final Map<String, Chain> sharedProcessors = new HashMap<>();
    private final Map<String, Object> sharedResources = new HashMap<>();
    private final Map<Class<?>, Object> singletons = new HashMap<>();
    private final Set<String> branchesBeingBuilt = new HashSet<>();
    private final Deque<Built> built = new ArrayDeque<>();

    /** Grows whenever a processor that deals with errors is handed out, however deeply it is nested. */
    private int errorHandlers;

    public ComponentBuilder(
            ComponentScope root,
            Map<String, ComponentConfig> resources,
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

    void useRegistryAt(String url) {
        defaultRegistry = Optional.of(url);
    }

    void serveHttpAt(InetSocketAddress address) {
        httpAddress = Optional.of(address);
    }

    public Processor processor(ComponentConfig component) {
        if (!(component.plan() instanceof ComponentConfig.Reference reference)) {
            if (component.name().matches("catch|try_catch")
                    || (component.readsErrors() && !component.name().matches("log|metric"))) {
                errorHandlers++;
            }
            Processor metered =
                    new MeteredProcessor(build(component, Processor.class, false), component, scopeOf(component));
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
    public <T extends AutoCloseable> T build(ComponentConfig component, Class<T> kind, boolean failuresAreHandled) {
        T instance = create(component, kind, failuresAreHandled);
        built.push(new Built(instance, scopeOf(component)));
        return instance;
    }

    Input restarting(ComponentConfig component) {
        Input input = new RestartingInput(() -> create(component, Input.class, false));
        built.push(new Built(input, scopeOf(component)));
        return input;
    }

    /** An input that restarts calls this from its own thread. */
    @SuppressWarnings("unchecked") // Only Component makes bound factories, and it makes them for this context.
    private synchronized <T> T create(ComponentConfig component, Class<T> kind, boolean failuresAreHandled) {
        ComponentScope scope = scopeOf(component);
        if (!(component.plan() instanceof BoundFactory<?> bound)) {
            throw new BuildFailure(component.place(), component.name() + " exists only inside a pipeline");
        }
        try {
            return kind.cast(((BoundFactory<Context>) bound).create(new ScopedContext(scope, failuresAreHandled)));
        } catch (BuildFailure e) {
            throw e;
        } catch (Exception e) {
            throw new BuildFailure(component.place(), component.name() + ": " + scope.describe(e));
        }
    }

    /** Closes everything, the last built first, and returns the first failure. */
    public Optional<String> close() {
        List<String> failures = new ArrayList<>();
        for (Built next = built.poll(); next != null; next = built.poll()) {
            try {
                next.component().close();
            } catch (Exception e) {
                failures.add(next.scope().path() + " failed to close: " + root.describe(e));
            }
        }
        return failures.stream().findFirst();
    }

    ComponentConfig resolve(ComponentConfig.Reference reference) {
        return requireNonNull(resources.get(reference.label()));
    }

    ComponentScope scopeOf(ComponentConfig component) {
        return root.of(component.label(), component.path());
    }

    private Object metered(Resource<?> resource) {
        ComponentConfig component = requireNonNull(resources.get(resource.label()));
        Meters meters = scopeOf(component).meters();
        if (resource.type() == Cache.class) {
            return new MeteredCache(build(component, Cache.class, false), meters);
        }
        RateLimit limit = build(component, RateLimit.class, false);
        LongAdder checked = meters.counter("rate_limit_checked");
        LongAdder triggered = meters.counter("rate_limit_triggered");
        return (RateLimit) () -> {
            Duration wait = limit.tryAcquire();
            checked.increment();
            triggered.add(wait.isZero() ? 0 : 1);
            return wait;
        };
    }

    public Chain chain(List<ComponentConfig> components) {
        int before = errorHandlers;
        Processor chain =
                Processor.chain(components.stream().map(this::processor).toList());
        return new Chain(chain, errorHandlers > before);
    }

    /** A batch policy's processors, whose results are one batch again. */
    Chain chainOf(BatchPolicy policy) {
        Chain chain = chain(
                policy.processors().stream().map(ProcessorConfig::component).toList());
        return new Chain(
                batch -> List.of(
                        chain.process(batch).stream().flatMap(List::stream).toList()),
                chain.dealsWithErrors());
    }

    void noteWindows() {
        hasWindows = true;
    }

    void noteInputWithoutReplay() {
        inputsReplay = false;
    }

    private final class ScopedContext implements Context {
        private final ComponentScope scope;
        private final boolean failuresAreHandled;

        ScopedContext(ComponentScope scope, boolean failuresAreHandled) {
            this.scope = scope;
            this.failuresAreHandled = failuresAreHandled;
        }

        @Override
        public String path() {
            return scope.path();
        }

        @Override
        public Logger logger() {
            return scope.log();
        }

        @Override
        public String describe(Throwable failure) {
            return scope.describe(failure);
        }

        @Override
        public Processor processor(ProcessorConfig config) {
            return ComponentBuilder.this.processor(config.component());
        }

        @Override
        public Processor branchResource(String label) {
            ComponentConfig component = resources.get(label);
            if (component == null || !component.name().equals("branch")) {
                throw new IllegalArgumentException(
                        "'" + label + "' is neither one of the branches nor a branch in processor_resources");
            } else if (!branchesBeingBuilt.add(label)) {
                throw new IllegalArgumentException("the resource '" + label + "' ends up using itself");
            }
            Processor branch = build(component, Processor.class, false);
            branchesBeingBuilt.remove(label);
            return branch;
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
            return scope.meters().latency(name, labels)::record;
        }

        @Override
        public LongConsumer counter(String name, Map<String, String> labels) {
            return scope.meters().counter(name, labels)::add;
        }

        @Override
        public DoubleConsumer sum(String name, Map<String, String> labels) {
            return scope.meters().sum(name, labels)::add;
        }

        @Override
        public Runnable gauge(String name, Map<String, String> labels, DoubleSupplier value) {
            return scope.meters().gauge(name, labels, value);
        }

        @Override
        public Optional<String> defaultRegistry() {
            return defaultRegistry;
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
        public boolean hasWindows() {
            return hasWindows;
        }

        @Override
        public boolean mayWrite(Message message) {
            return errorHandling == ErrorHandling.NONE || !message.hasUncheckedError();
        }

        @Override
        public boolean failuresAreHandled() {
            return failuresAreHandled;
        }

        @Override
        public boolean failuresAreRetried() {
            return !failuresAreHandled && inputsReplay;
        }
    }
}
