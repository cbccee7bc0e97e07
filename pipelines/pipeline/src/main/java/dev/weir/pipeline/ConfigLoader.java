package dev.weir.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Internal;
import dev.weir.pipeline.assembly.BuildFailure;
import dev.weir.pipeline.assembly.ComponentBuilder;
import dev.weir.pipeline.assembly.ComponentDiscovery;
import dev.weir.pipeline.assembly.ParsedConfig;
import dev.weir.pipeline.assembly.ProcessFields;
import dev.weir.pipeline.assembly.TemplateFile;
import dev.weir.pipeline.flow.ByteBudget;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.schema.ComponentCatalog;
import dev.weir.pipeline.schema.ParseContext;
import dev.weir.pipeline.unittest.TestCase;
import dev.weir.pipeline.yaml.ConfigLocation;
import dev.weir.pipeline.yaml.ConfigYamlReader;
import dev.weir.pipeline.yaml.EnvironmentVariables;
import dev.weir.pipeline.yaml.LintProblems;
import dev.weir.pipeline.yaml.SetOverrides;
import dev.weir.pipeline.yaml.TextFile;
import dev.weir.pipeline.yaml.YamlNode;
import dev.weir.pipeline.yaml.YamlValues;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Gathers what a config is made of, and reads it. Reading connects to nothing. */
public final class ConfigLoader {
    private final String origin;
    private final Path directory;
    private final Function<LintProblems, Optional<String>> text;
    private final List<Path> resourceFiles = new ArrayList<>();
    private final List<Path> templateFiles = new ArrayList<>();
    private final List<Path> envFiles = new ArrayList<>();
    private final List<String> overrides = new ArrayList<>();
    private final List<Component> components = new ArrayList<>();
    private Map<String, String> environment = System.getenv();
    private List<String> defaultBrokers = List.of();
    private Optional<String> defaultRegistry = Optional.empty();
    private String name = "";
    private OptionalInt pipelinesInProcess = OptionalInt.empty();

    ConfigLoader(String origin, Path directory, Function<LintProblems, Optional<String>> text) {
        this.directory = directory;
        this.origin = origin;
        this.text = text;
    }

    /** Benthos's {@code -r}: a file of {@code *_resources} lists. */
    public ConfigLoader resourceFile(Path file) {
        resourceFiles.add(file);
        return this;
    }

    /** Benthos's {@code -t}: a file that declares a component in terms of others. */
    public ConfigLoader templateFile(Path file) {
        templateFiles.add(file);
        return this;
    }

    /** Benthos's {@code -e}: a file of {@code NAME=value} lines, which override the environment. */
    public ConfigLoader envFile(Path file) {
        envFiles.add(file);
        return this;
    }

    /** Benthos's {@code --set}, as in {@code pipeline.threads=4}. */
    public ConfigLoader set(String assignment) {
        overrides.add(assignment);
        return this;
    }

    /** The variables for {@code ${NAME}}, in place of the process's own. */
    public ConfigLoader environment(Map<String, String> variables) {
        environment = Map.copyOf(variables);
        return this;
    }

    /** Offers a component beside those on the class path. */
    public ConfigLoader component(Component component) {
        components.add(component);
        return this;
    }

    /** The address for Kafka components that name none. */
    public ConfigLoader defaultBrokers(String addresses) {
        defaultBrokers = List.of(addresses);
        return this;
    }

    /** The URL for components that need a schema registry and name none. */
    public ConfigLoader defaultRegistry(String url) {
        defaultRegistry = Optional.of(url);
        return this;
    }

    /** Tells this pipeline from others in the process: in logs, and as the {@code stream} label of its metrics. */
    public ConfigLoader name(String pipelineName) {
        name = pipelineName;
        return this;
    }

    /**
     * For one of this many pipelines in a process that is not theirs. They share the default byte budget, and each must
     * name its input and its output, so that a file cut short does not send its records to standard output.
     */
    @Internal
    public ConfigLoader oneOf(int pipelines) {
        if (pipelines < 1) {
            throw new IllegalArgumentException("pipelines must be at least 1, not " + pipelines);
        }
        pipelinesInProcess = OptionalInt.of(pipelines);
        return this;
    }

    /** Every error and warning, in the order of the files. */
    public List<Problem> lint() {
        try {
            return load().warnings();
        } catch (ConfigException e) {
            return e.problems();
        }
    }

    /** Throws {@link ConfigException} with every problem, if any is an error */
    public PipelineConfig load() {
        return load(UnaryOperator.identity());
    }

    /** A pipeline from this input to the config's shared connection. Each message names its {@code topic} and {@code key}. */
    @Internal
    public PipelineConfig loadReports(Component input) {
        components.add(input);
        return load(root -> {
            Map<String, Object> config = Map.of(
                    "input",
                    Map.of(input.declaration().name(), Map.of()),
                    "pipeline",
                    Map.of("max_bytes", "4MiB", "ordering", "partition"),
                    "output",
                    Map.of("redpanda", Map.of("topic", "${! @topic }", "key", "${! @key }")),
                    "shutdown_timeout",
                    "5s");
            Map<String, YamlNode.Entry> entries =
                    new HashMap<>(((YamlNode.Block) YamlValues.nodeOf(config, root.place())).entries());
            entries.put(
                    "redpanda", requireNonNull(((YamlNode.Block) root).entries().get("redpanda")));
            return new YamlNode.Block(root.place(), entries);
        });
    }

    /** Reads the file as a template and not as a config, and runs its tests. */
    @Internal
    public List<Problem> lintAsTemplate() {
        LintProblems lint = new LintProblems();
        EnvironmentVariables variables = variables(Map.of(), lint);
        ComponentCatalog catalog = catalog(variables, lint);
        Supplier<ParseContext> contexts = () -> new ParseContext(catalog, variables, lint);
        text.apply(lint)
                .flatMap(yaml -> ConfigYamlReader.readVerbatim(origin, yaml, lint))
                .flatMap(root -> TemplateFile.declare(root, catalog, contexts.get(), lint))
                .ifPresent(template -> template.test(contexts, lint));
        return Problem.listOf(lint, variables, contexts.get().redactor());
    }

    private PipelineConfig load(UnaryOperator<YamlNode> choice) {
        LintProblems lint = new LintProblems();
        EnvironmentVariables variables = variables(Map.of(), lint);
        Optional<YamlNode> root = readRoot(variables, lint).map(choice);
        List<YamlNode> resources = readResources(variables, lint);
        if (pipelinesInProcess.isPresent()) {
            root.ifPresent(node -> ProcessFields.checkHosted(node, lint));
        }
        ParseContext parsing = new ParseContext(catalog(variables, lint), variables, lint);
        Optional<ParsedConfig> plan = root.flatMap(node -> ParsedConfig.read(node, resources, parsing, lint));
        List<Problem> problems = Problem.listOf(lint, variables, parsing.redactor());
        return new PipelineConfig(
                plan.orElseThrow(() -> new ConfigException(problems)),
                problems,
                name,
                defaultBrokers,
                defaultRegistry,
                pipelinesInProcess.orElse(1));
    }

    /**
     * Runs Benthos's unit tests on the config's processors, each with resources of its own.
     *
     * @param definitions the file with the list {@code tests}, which may be the config itself
     * @throws ConfigException if the tests cannot be read
     */
    public List<TestResult> test(Path definitions) throws InterruptedException {
        LintProblems lint = new LintProblems();
        // A variable that is unset may be one that a test sets, or one that only the input or the output needs.
        EnvironmentVariables variables = variables(Map.of(), new LintProblems());
        ParseContext parsing = new ParseContext(catalog(variables, lint), variables, lint);
        List<TestCase> tests = read(definitions, variables, lint)
                .map(root -> TestCase.allIn(root, requireNonNullElse(definitions.getParent(), Path.of(".")), parsing))
                .orElse(List.of());
        if (lint.errorCount() > 0) {
            throw new ConfigException(Problem.listOf(lint, variables, parsing.redactor()));
        }
        List<TestResult> results = new ArrayList<>();
        for (TestCase test : tests) {
            results.add(new TestResult(test.name(), failuresOf(test)));
        }
        return results;
    }

    private List<String> failuresOf(TestCase test) throws InterruptedException {
        LintProblems lint = new LintProblems();
        EnvironmentVariables variables = variables(test.environment(), new LintProblems());
        ParseContext parsing = new ParseContext(catalog(variables, lint), variables, lint);
        Optional<YamlNode> root = test.needsConfig()
                ? test.targetFile().map(file -> read(file, variables, lint)).orElseGet(() -> readRoot(variables, lint))
                : Optional.of(YamlNode.Block.empty(ConfigLocation.of(origin)));
        try {
            Optional<ParsedConfig> plan = root.map(node ->
                            test.narrow(Stream.concat(Stream.of(node), readResources(variables, lint).stream())
                                    .toList()))
                    .flatMap(files ->
                            ParsedConfig.readProcessors(files.get(0), files.subList(1, files.size()), parsing, lint));
            if (plan.isEmpty()) {
                return Problem.listOf(lint, variables, parsing.redactor()).stream()
                        .map(Problem::toString)
                        .toList();
            }
            var builder = new ComponentBuilder(
                    ComponentScope.root(name, parsing.redactor()),
                    plan.get().resources(),
                    defaultBrokers,
                    plan.get().byteBudget(1),
                    plan.get().errorHandling());
            try {
                return test.run(
                        builder.chain(plan.get().processors()),
                        new ByteBudget(plan.get().byteBudget(1)));
            } finally {
                builder.close();
            }
        } catch (IllegalArgumentException | BuildFailure e) {
            return List.of(parsing.redactor().describe(e));
        }
    }

    private EnvironmentVariables variables(Map<String, String> more, LintProblems lint) {
        Map<String, String> known = new HashMap<>(environment);
        known.putIfAbsent("CONFIG_DIR", directory.toString());
        known.putAll(more);
        EnvironmentVariables variables = new EnvironmentVariables(known, lint);
        envFiles.forEach(variables::load);
        return variables;
    }

    private ComponentCatalog catalog(EnvironmentVariables variables, LintProblems lint) {
        ComponentCatalog catalog = ComponentDiscovery.with(components);
        for (Path file : templateFiles) {
            TextFile.read(file, lint)
                    .flatMap(yaml -> ConfigYamlReader.readVerbatim(file.toString(), yaml, lint))
                    .ifPresent(root ->
                            TemplateFile.declare(root, catalog, new ParseContext(catalog, variables, lint), lint));
        }
        return catalog;
    }

    private Optional<YamlNode> readRoot(EnvironmentVariables variables, LintProblems lint) {
        Optional<YamlNode> root =
                text.apply(lint).flatMap(yaml -> ConfigYamlReader.read(origin, yaml, variables, lint));
        for (String override : overrides) {
            root = root.map(node -> SetOverrides.apply(node, override, lint));
        }
        return root;
    }

    private List<YamlNode> readResources(EnvironmentVariables variables, LintProblems lint) {
        return resourceFiles.stream()
                .flatMap(file -> read(file, variables, lint).stream())
                .toList();
    }

    private static Optional<YamlNode> read(Path file, EnvironmentVariables variables, LintProblems lint) {
        return TextFile.read(file, lint).flatMap(yaml -> ConfigYamlReader.read(file.toString(), yaml, variables, lint));
    }
}
