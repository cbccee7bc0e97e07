package dev.weir.pipeline;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.assembly.BuildFailure;
import dev.weir.pipeline.assembly.ComponentBuilder;
import dev.weir.pipeline.assembly.ComponentDiscovery;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.ErrorHandling;
import dev.weir.pipeline.schema.ComponentConfig;
import dev.weir.pipeline.schema.ComponentKind;
import dev.weir.pipeline.schema.ComponentShape;
import dev.weir.pipeline.schema.ParseContext;
import dev.weir.pipeline.yaml.ConfigYamlReader;
import dev.weir.pipeline.yaml.EnvironmentVariables;
import dev.weir.pipeline.yaml.LintProblems;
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
    private final List<ComponentBuilder> builders = new ArrayList<>();

    /** @param components offered beside those on the class path */
    public ComponentTester(Component... components) {
        this.components = List.of(components);
    }

    /** As in a pipeline, it flags messages in place of throwing. */
    public Processor processor(String yaml) {
        return build(ComponentKind.PROCESSOR, yaml, ComponentBuilder::processor);
    }

    /** Not yet connected. */
    public Output output(String yaml) {
        return build(ComponentKind.OUTPUT, yaml, (builder, component) -> builder.build(component, Output.class, false));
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
        for (ComponentBuilder builder : builders) {
            builder.close().ifPresent(failure -> {
                throw new IllegalStateException(failure);
            });
        }
    }

    private <T> T build(ComponentKind kind, String yaml, BiFunction<ComponentBuilder, ComponentConfig, T> step) {
        LintProblems lint = new LintProblems();
        EnvironmentVariables variables = new EnvironmentVariables(System.getenv(), lint);
        ParseContext parsing = new ParseContext(ComponentDiscovery.with(components), variables, lint);
        Optional<ComponentConfig> parsed = ConfigYamlReader.read("config", yaml, variables, lint)
                .flatMap(node -> new ComponentShape(kind).read(node, "root." + kind.word(), parsing));
        parsing.checkWhole();
        if (lint.errorCount() > 0) {
            throw new ConfigException(Problem.listOf(lint, variables, parsing.redactor()));
        }
        ComponentBuilder builder = new ComponentBuilder(
                ComponentScope.root("", parsing.redactor()), Map.of(), List.of(), 64 << 20, ErrorHandling.WITHHOLD);
        builders.add(builder);
        try {
            return step.apply(builder, parsed.orElseThrow());
        } catch (BuildFailure e) {
            throw ConfigException.of(e);
        }
    }
}
