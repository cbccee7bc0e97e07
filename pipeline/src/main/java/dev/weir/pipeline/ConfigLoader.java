package dev.weir.pipeline;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.assembly.Catalogs;
import dev.weir.pipeline.assembly.Plan;
import dev.weir.pipeline.assembly.ProcessLayout;
import dev.weir.pipeline.schema.Reading;
import dev.weir.pipeline.yaml.Findings;
import dev.weir.pipeline.yaml.Node;
import dev.weir.pipeline.yaml.Overrides;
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
        Map<String, String> known = new HashMap<>(environment);
        known.putIfAbsent("CONFIG_DIR", directory.toString());
        Variables variables = new Variables(known, findings);
        envFiles.forEach(variables::load);
        Optional<Node> root = text.apply(findings).flatMap(yaml -> YamlReader.read(origin, yaml, variables, findings));
        for (String override : overrides) {
            root = root.map(node -> Overrides.apply(node, override, findings));
        }
        List<Node> resources = resourceFiles.stream()
                .flatMap(file -> TextFile.read(file, findings)
                        .flatMap(yaml -> YamlReader.read(file.toString(), yaml, variables, findings))
                        .stream())
                .toList();
        if (pipelinesInProcess.isPresent()) {
            root.ifPresent(node -> ProcessLayout.checkHosted(node, findings));
        }
        Reading reading = new Reading(Catalogs.with(components), findings);
        Optional<Plan> plan = root.flatMap(node -> Plan.read(node, resources, reading, findings));
        List<Problem> problems = Problem.listOf(findings, variables, reading.redactor());
        return new PipelineConfig(
                plan.orElseThrow(() -> new ConfigException(problems)),
                problems,
                name,
                defaultBrokers,
                pipelinesInProcess.orElse(1));
    }
}
