package dev.weir.pipeline;

import static java.util.Objects.requireNonNullElse;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Internal;
import dev.weir.pipeline.assembly.BuildFailure;
import dev.weir.pipeline.assembly.Catalogs;
import dev.weir.pipeline.assembly.Plan;
import dev.weir.pipeline.assembly.ProcessLayout;
import dev.weir.pipeline.assembly.Workshop;
import dev.weir.pipeline.flow.ByteBudget;
import dev.weir.pipeline.flow.Site;
import dev.weir.pipeline.schema.Reading;
import dev.weir.pipeline.unittest.TestCase;
import dev.weir.pipeline.yaml.Findings;
import dev.weir.pipeline.yaml.Node;
import dev.weir.pipeline.yaml.Overrides;
import dev.weir.pipeline.yaml.Place;
import dev.weir.pipeline.yaml.TextFile;
import dev.weir.pipeline.yaml.Variables;
import dev.weir.pipeline.yaml.YamlReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;

/** Gathers what a config is made of, and reads it. Reading connects to nothing. */
public final class ConfigLoader {
    private final String origin;
    private final Path directory;
    private final Function<Findings, Optional<String>> text;
    private final List<Path> resourceFiles = new ArrayList<>();
    private final List<Path> envFiles = new ArrayList<>();
    private final List<String> overrides = new ArrayList<>();
    private final List<Component> components = new ArrayList<>();
    private Map<String, String> environment = System.getenv();
    private List<String> defaultBrokers = List.of();
    private String name = "";
    private OptionalInt pipelinesInProcess = OptionalInt.empty();

    ConfigLoader(String origin, Path directory, Function<Findings, Optional<String>> text) {
        this.directory = directory;
        this.origin = origin;
        this.text = text;
    }

    /** Benthos's {@code -r}: a file of {@code *_resources} lists. */
    public ConfigLoader resourceFile(Path file) {
        resourceFiles.add(file);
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
        Findings findings = new Findings();
        Variables variables = variables(Map.of(), findings);
        Optional<Node> root = readRoot(variables, findings);
        List<Node> resources = readResources(variables, findings);
        if (pipelinesInProcess.isPresent()) {
            root.ifPresent(node -> ProcessLayout.checkHosted(node, findings));
        }
        Reading reading = new Reading(Catalogs.with(components), variables, findings);
        Optional<Plan> plan = root.flatMap(node -> Plan.read(node, resources, reading, findings));
        List<Problem> problems = Problem.listOf(findings, variables, reading.redactor());
        return new PipelineConfig(
                plan.orElseThrow(() -> new ConfigException(problems)),
                problems,
                name,
                defaultBrokers,
                pipelinesInProcess.orElse(1));
    }

    /**
     * Runs Benthos's unit tests on the config's processors, each with resources of its own.
     *
     * @param definitions the file with the list {@code tests}, which may be the config itself
     * @throws ConfigException if the tests cannot be read
     */
    public List<TestResult> test(Path definitions) throws InterruptedException {
        Findings findings = new Findings();
        // A variable that is unset may be one that a test sets, or one that only the input or the output needs.
        Variables variables = variables(Map.of(), new Findings());
        Reading reading = new Reading(Catalogs.with(components), variables, findings);
        List<TestCase> tests = read(definitions, variables, findings)
                .map(root -> TestCase.allIn(root, requireNonNullElse(definitions.getParent(), Path.of(".")), reading))
                .orElse(List.of());
        if (findings.errorCount() > 0) {
            throw new ConfigException(Problem.listOf(findings, variables, reading.redactor()));
        }
        List<TestResult> results = new ArrayList<>();
        for (TestCase test : tests) {
            results.add(new TestResult(test.name(), failuresOf(test)));
        }
        return results;
    }

    private List<String> failuresOf(TestCase test) throws InterruptedException {
        Findings findings = new Findings();
        Variables variables = variables(test.environment(), new Findings());
        Reading reading = new Reading(Catalogs.with(components), variables, findings);
        Optional<Node> root = test.needsConfig()
                ? test.targetFile()
                        .map(file -> read(file, variables, findings))
                        .orElseGet(() -> readRoot(variables, findings))
                : Optional.of(Node.Block.empty(Place.of(origin)));
        try {
            Optional<Plan> plan = root.map(node ->
                            test.narrow(Stream.concat(Stream.of(node), readResources(variables, findings).stream())
                                    .toList()))
                    .flatMap(files ->
                            Plan.readProcessors(files.get(0), files.subList(1, files.size()), reading, findings));
            if (plan.isEmpty()) {
                return Problem.listOf(findings, variables, reading.redactor()).stream()
                        .map(Problem::toString)
                        .toList();
            }
            var workshop = new Workshop(
                    Site.root(name, reading.redactor()),
                    plan.get().resources(),
                    defaultBrokers,
                    plan.get().byteBudget(1),
                    plan.get().errorHandling());
            try {
                return test.run(
                        workshop.chain(plan.get().processors()),
                        new ByteBudget(plan.get().byteBudget(1)));
            } finally {
                workshop.close();
            }
        } catch (IllegalArgumentException | BuildFailure e) {
            return List.of(reading.redactor().describe(e));
        }
    }

    private Variables variables(Map<String, String> more, Findings findings) {
        Map<String, String> known = new HashMap<>(environment);
        known.putIfAbsent("CONFIG_DIR", directory.toString());
        known.putAll(more);
        Variables variables = new Variables(known, findings);
        envFiles.forEach(variables::load);
        return variables;
    }

    private Optional<Node> readRoot(Variables variables, Findings findings) {
        Optional<Node> root = text.apply(findings).flatMap(yaml -> YamlReader.read(origin, yaml, variables, findings));
        for (String override : overrides) {
            root = root.map(node -> Overrides.apply(node, override, findings));
        }
        return root;
    }

    private List<Node> readResources(Variables variables, Findings findings) {
        return resourceFiles.stream()
                .flatMap(file -> read(file, variables, findings).stream())
                .toList();
    }

    private static Optional<Node> read(Path file, Variables variables, Findings findings) {
        return TextFile.read(file, findings)
                .flatMap(yaml -> YamlReader.read(file.toString(), yaml, variables, findings));
    }
}
