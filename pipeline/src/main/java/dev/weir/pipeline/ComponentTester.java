package dev.weir.pipeline;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.assembly.BuildFailure;
import dev.weir.pipeline.assembly.Catalogs;
import dev.weir.pipeline.assembly.Workshop;
import dev.weir.pipeline.flow.ErrorHandling;
import dev.weir.pipeline.flow.Site;
import dev.weir.pipeline.schema.Blueprint;
import dev.weir.pipeline.schema.ComponentShape;
import dev.weir.pipeline.schema.Kind;
import dev.weir.pipeline.schema.Reading;
import dev.weir.pipeline.yaml.Findings;
import dev.weir.pipeline.yaml.Variables;
import dev.weir.pipeline.yaml.YamlReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;

/**
 * Builds single components from YAML, for tests. The YAML is what would stand under {@code input} or {@code output}, or
 * in a list of processors. Each method throws {@link ConfigException} as lint or start would.
 */
public final class ComponentTester implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final List<Component> components;
    private final List<Workshop> workshops = new ArrayList<>();

    /** @param components offered beside those on the class path */
    public ComponentTester(Component... components) {
        this.components = List.of(components);
    }

    /** As in a pipeline, it flags messages in place of throwing. */
    public Processor processor(String yaml) {
        return build(Kind.PROCESSOR, yaml, Workshop::processor);
    }

    /** Not yet connected. */
    public Output output(String yaml) {
        return build(Kind.OUTPUT, yaml, (workshop, blueprint) -> workshop.build(blueprint, Output.class, false));
    }

    /**
     * Runs an input in a pipeline until it ends, and returns its batches in order.
     *
     * @throws IllegalStateException if it fails, or has not ended after 30 seconds
     */
    public List<List<Message>> read(String yaml) throws InterruptedException {
        List<List<Message>> batches = new CopyOnWriteArrayList<>();
        Output collector = new Output() {
            @Override
            public OutputPolicy policy() {
                return OutputPolicy.of(OutputPolicy.Order.KEPT);
            }

            @Override
            public void write(List<Message> batch) {
                batches.add(batch);
            }
        };
        ConfigLoader loader = PipelineConfig.fromText(
                        "input:\n" + yaml.indent(2) + "pipeline: {ordering: partition}\noutput: {tester: {}}")
                .component(Component.output("tester", "", Type.block(), (config, context) -> collector));
        components.forEach(loader::component);
        try (Pipeline pipeline = loader.load().start()) {
            Optional<String> failure = pipeline.ended().get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            if (failure.isPresent()) {
                throw new IllegalStateException(failure.get());
            }
            return batches;
        } catch (ExecutionException | TimeoutException e) {
            throw new IllegalStateException("The input did not end", e);
        }
    }

    /** Closes what was built. */
    @Override
    public void close() {
        for (Workshop workshop : workshops) {
            workshop.close().ifPresent(failure -> {
                throw new IllegalStateException(failure);
            });
        }
    }

    private <T> T build(Kind kind, String yaml, BiFunction<Workshop, Blueprint, T> builder) {
        Findings findings = new Findings();
        Variables variables = new Variables(System.getenv(), findings);
        Reading reading = new Reading(Catalogs.with(components), variables, findings);
        Optional<Blueprint> blueprint = YamlReader.read("config", yaml, variables, findings)
                .flatMap(node -> new ComponentShape(kind).read(node, "root." + kind.word(), reading));
        reading.checkWhole();
        if (findings.errorCount() > 0) {
            throw new ConfigException(Problem.listOf(findings, variables, reading.redactor()));
        }
        Workshop workshop =
                new Workshop(Site.root("", reading.redactor()), Map.of(), List.of(), 64 << 20, ErrorHandling.WITHHOLD);
        workshops.add(workshop);
        try {
            return builder.apply(workshop, blueprint.orElseThrow());
        } catch (BuildFailure e) {
            throw ConfigException.of(e);
        }
    }
}
