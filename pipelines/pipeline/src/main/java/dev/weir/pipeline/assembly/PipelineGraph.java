package dev.weir.pipeline.assembly;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Ordering;
import dev.weir.pipeline.engine.AdmissionWindow;
import dev.weir.pipeline.engine.InputSpec;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.StageScheduler;
import dev.weir.pipeline.flow.ThrottledLog;
import dev.weir.pipeline.schema.BoundFactory;
import dev.weir.pipeline.schema.ComponentConfig;
import dev.weir.pipeline.stages.OutputWriter;
import dev.weir.pipeline.stages.ReadUntilStage;
import dev.weir.pipeline.stages.Repartitioner;
import dev.weir.pipeline.stages.WindowPolicy;
import dev.weir.pipeline.stages.WindowStage;
import dev.weir.pipeline.stages.WritingBatcher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pipeline with its components built and its stages wired, from the output backwards. Nothing runs yet. */
public final class PipelineGraph {
    /** It begins once the readers at the indexes {@code after} have ended. */
    public record Reader(Input input, InputSpec source, List<Integer> after) {}

    /** A {@code read_until}, and the readers from the index {@code from} up to {@code to} that it ends. */
    public record Limit(ReadUntilStage stage, int from, int to) {}

    /** An output that wraps no other. Its failures are handled if a {@code fallback} or {@code drop_on} acts on them. */
    public record Sink(String kind, WritingBatcher stage, boolean failuresAreHandled) {}

    /** What the config comes to, for showing. */
    public record Outline(String input, String output, Set<Ordering> orderings, boolean computesKeys, int threads) {}

    private final ComponentScope scope;
    private final Config config;
    private final Set<Ordering> orderings = EnumSet.noneOf(Ordering.class);
    private final Config pipeline;
    private final OutputBuilder.Shared shared;
    private final OutputBuilder outputs;
    private final List<Reader> readers = new ArrayList<>();
    /** While a sequence is being wired, the readers of its previous input. */
    private List<Integer> readersBefore = List.of();

    private boolean readsInproc;
    private final List<Limit> limits = new ArrayList<>();

    /** While a {@code read_until} is being wired, the innermost. */
    private @Nullable ReadUntilInput until;

    private final Set<String> inputResourcesInUse = new HashSet<>();

    private PipelineGraph(
            ParsedConfig plan,
            StageScheduler scheduler,
            ComponentScope scope,
            List<String> defaultBrokers,
            Optional<String> defaultRegistry) {
        this.scope = scope;
        this.config = plan.config();
        this.pipeline = plan.config().get(ConfigFields.PIPELINE);
        List<String> configured = plan.config().get(ProcessFields.REDPANDA).get(ProcessFields.SEED_BROKERS);
        var builder = new ComponentBuilder(
                scope,
                plan.resources(),
                configured.isEmpty() ? defaultBrokers : configured,
                scheduler.budget().limit(),
                plan.errorHandling());
        defaultRegistry.ifPresent(builder::useRegistryAt);
        BufferFields.windowOf(config).ifPresent(window -> builder.noteWindows());
        Config http = plan.config().get(ProcessFields.HTTP);
        if (http.get(ProcessFields.HTTP_ENABLED)) {
            builder.serveHttpAt(http.get(ProcessFields.HTTP_ADDRESS));
        }
        this.shared = new OutputBuilder.Shared(
                scheduler,
                builder,
                plan.threads(),
                new WindowDemand(),
                new ArrayList<>(),
                new WrittenCount(),
                new ArrayList<>());
        this.outputs = new OutputBuilder(shared);
    }

    /** Throws {@link BuildFailure} having closed whatever was built */
    public static PipelineGraph of(
            ParsedConfig plan,
            StageScheduler scheduler,
            ComponentScope scope,
            List<String> defaultBrokers,
            Optional<String> defaultRegistry) {
        PipelineGraph graph = new PipelineGraph(plan, scheduler, scope, defaultBrokers, defaultRegistry);
        try {
            graph.wire();
        } catch (RuntimeException e) {
            graph.close().ifPresent(scope.log()::warn);
            throw e;
        }
        Runnable unused = scope.meters().gauge("pipeline_buffered_bytes", Map.of(), scheduler.budget()::used);
        return graph;
    }

    public ComponentScope scope() {
        return scope;
    }

    public StageScheduler scheduler() {
        return shared.scheduler();
    }

    public List<Reader> readers() {
        return readers;
    }

    public boolean readsInproc() {
        return readsInproc;
    }

    public List<Limit> limits() {
        return limits;
    }

    public List<OutputWriter> destinations() {
        return shared.sinks().stream().map(sink -> sink.stage().destination()).toList();
    }

    public List<Sink> sinks() {
        return shared.sinks();
    }

    /** A message that goes to several outputs at once counts once, when all have it. */
    public long written() {
        return shared.written().total();
    }

    public Outline outline() {
        return new Outline(
                config.get(ConfigFields.INPUT).name(),
                config.get(ConfigFields.OUTPUT).name(),
                Set.copyOf(orderings),
                pipeline.isSet(ConfigFields.PARTITIONING),
                shared.threads());
    }

    public Duration longestPeriod() {
        return shared.demand().longestPeriod();
    }

    /** Returns the first failure. */
    public Optional<String> close() {
        return shared.builder().close();
    }

    private void wire() {
        OutputRoute output = outputs.route(config.get(ConfigFields.OUTPUT));
        ComponentConfig input = config.get(ConfigFields.INPUT);
        List<ComponentConfig> processors = pipeline.get(ConfigFields.PROCESSORS);
        // The batches that a split makes are to run in parallel, which takes a stage of their own.
        boolean splits = input.processors().stream()
                .anyMatch(processor -> processor.name().matches("split|group_by.*"));
        boolean buffers = BufferFields.windowOf(config).isPresent()
                || BufferFields.memoryOf(config).isPresent();
        if (splits || buffers || pipeline.isSet(ConfigFields.PARTITIONING)) {
            addInput(input, buffered(middle(processors, output)));
        } else {
            // In one stage, a message that fails among the input's processors goes through them again too.
            addSource(
                    input,
                    middle(
                            Stream.concat(input.processors().stream(), processors.stream())
                                    .toList(),
                            output));
        }
    }

    private OutputRoute buffered(OutputRoute next) {
        ComponentScope buffer = scope.of("", "root.buffer");
        Optional<WindowPolicy> windows = BufferFields.windowOf(config);
        if (windows.isPresent()) {
            WindowPolicy policy = windows.get();
            shared.demand()
                    .addBuffer(policy.size().plus(policy.allowedLateness()).plus(policy.quiet()));
            return next.through(stage -> new WindowStage(scheduler(), buffer, policy, stage))
                    .rejecting(null);
        }
        return BufferFields.memoryOf(config)
                .map(batching -> outputs.batched(buffer, batching, shared.threads(), next))
                .orElse(next);
    }

    private OutputRoute middle(List<ComponentConfig> processors, OutputRoute output) {
        ComponentScope middle = scope.of("", "root.pipeline");
        OutputRoute processed = processors.isEmpty()
                ? output
                : outputs.processed(middle, shared.builder().chain(processors), output.rejection(), output);
        return pipeline.get(ConfigFields.PARTITIONING)
                .map(key -> processed.through(next -> new Repartitioner(
                        key, new ThrottledLog(middle, scheduler().timers()), next)))
                .orElse(processed);
    }

    private void addInput(ComponentConfig component, OutputRoute downstream) {
        ComponentBuilder builder = shared.builder();
        addSource(
                component,
                component.processors().isEmpty()
                        ? downstream
                        : outputs.processed(
                                builder.scopeOf(component), builder.chain(component.processors()), null, downstream));
    }

    /** Wires an input without its own processors. */
    private void addSource(ComponentConfig component, OutputRoute next) {
        ComponentBuilder builder = shared.builder();
        ComponentScope inputScope = builder.scopeOf(component);
        if (component.plan() instanceof ComponentConfig.Reference reference) {
            if (!inputResourcesInUse.add(reference.label())) {
                throw new BuildFailure(component.place(), "the input '" + reference.label() + "' is read twice");
            }
            addInput(builder.resolve(reference), next);
        } else if (until != null && until.restarts() && !(component.plan() instanceof BoundFactory<?>)) {
            throw new BuildFailure(
                    component.place(),
                    "restart_input cannot restart a " + component.name() + "; give each of its inputs a read_until");
        } else if (component.plan() instanceof ReadUntilInput limited) {
            var stage = new ReadUntilStage(
                    scheduler().timers(), inputScope, limited.check(), limited.idleTimeout(), next.stage());
            ReadUntilInput outer = until;
            int first = readers.size();
            until = limited;
            addInput(limited.input(), next.through(unused -> stage));
            until = outer;
            limits.add(new Limit(stage, first, readers.size()));
        } else if (component.plan() instanceof BrokerInput broker) {
            // A window undoes batches, and the keys of one would wait for the window's end.
            boolean batches = BufferFields.windowOf(config).isEmpty()
                    || !broker.batching().processors().isEmpty();
            OutputRoute batched =
                    batches ? outputs.batched(inputScope, broker.batching(), shared.threads(), next) : next;
            for (int copy = 0; copy < broker.copies(); copy++) {
                broker.inputs().forEach(child -> addInput(child, batched));
            }
        } else if (component.plan() instanceof SequenceInput sequence) {
            List<Integer> outer = readersBefore;
            for (ComponentConfig child : sequence.inputs()) {
                int first = readers.size();
                addInput(child, next);
                readersBefore = IntStream.range(first, readers.size()).boxed().toList();
            }
            readersBefore = outer;
        } else {
            readsInproc |= component.name().equals("inproc");
            Input input = until != null && until.restarts()
                    ? builder.restarting(component)
                    : builder.build(component, Input.class, false);
            if (input.policy().isLockstep() && BufferFields.windowOf(config).isPresent()) {
                throw new BuildFailure(
                        component.place(), "an input in lockstep would give each window one batch at most");
            }
            addReader(input, inputScope, next);
        }
    }

    private void addReader(Input input, ComponentScope inputScope, OutputRoute next) {
        InputPolicy policy = input.policy();
        if (!policy.replaysNacks()) {
            shared.builder().noteInputWithoutReplay();
        }
        shared.demand().addPeriod(policy.batching());
        OutputRoute first = policy.batching().processors().isEmpty()
                ? next
                : outputs.processed(inputScope, shared.builder().chainOf(policy.batching()), null, next);
        boolean repartitioned = pipeline.isSet(ConfigFields.PARTITIONING);
        Ordering ordering = repartitioned
                ? Ordering.KEY
                : pipeline.get(ConfigFields.ORDERING).orElse(policy.defaultOrdering());
        orderings.add(ordering);
        AdmissionWindow window = shared.demand().windowFor(policy, ordering, shared.threads());
        boolean holdsFailures = (policy.replaysNacks() && !policy.isFinite()) || ErrorFields.retriesForEver(config);
        // Requests that each wait for their own answer have no order.
        boolean keepsInputOrder = (shared.demand().wantsInputOrder()
                        || until != null
                        || BufferFields.windowOf(config).isPresent())
                && ordering == Ordering.KEY
                && (policy.replaysNacks() || policy.isFinite() || policy.isCheckpointed());
        // Until its key has been computed, a record may share it with any other.
        InputSpec source = new InputSpec(
                inputScope,
                policy,
                repartitioned ? Ordering.PARTITION : ordering,
                window,
                holdsFailures,
                keepsInputOrder,
                first.stage());
        readers.add(new Reader(input, source, readersBefore));
    }
}
