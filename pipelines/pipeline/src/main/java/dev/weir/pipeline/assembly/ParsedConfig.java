package dev.weir.pipeline.assembly;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.flow.ErrorHandling;
import dev.weir.pipeline.metrics.MetricsMapping;
import dev.weir.pipeline.schema.ComponentConfig;
import dev.weir.pipeline.schema.ParseContext;
import dev.weir.pipeline.schema.Redactor;
import dev.weir.pipeline.schema.SharedConnection;
import dev.weir.pipeline.yaml.LintProblems;
import dev.weir.pipeline.yaml.YamlNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A config and its resource files, read without errors. */
public record ParsedConfig(
        Config config,
        Map<String, ComponentConfig> resources,
        ErrorHandling errorHandling,
        Redactor redactor,
        List<MetricsMapping> templateMetrics) {
    /** Empty if there were errors, which are then among the findings. */
    public static Optional<ParsedConfig> read(
            YamlNode root, List<YamlNode> resourceFiles, ParseContext parsing, LintProblems lint) {
        return read(ConfigFields.CONFIG, root, resourceFiles, parsing, lint);
    }

    /** For a config of processors and resources alone. */
    public static Optional<ParsedConfig> readProcessors(
            YamlNode root, List<YamlNode> resourceFiles, ParseContext parsing, LintProblems lint) {
        return read(ConfigFields.PROCESSORS_ONLY, root, resourceFiles, parsing, lint);
    }

    private static Optional<ParsedConfig> read(
            Type<Config> layout, YamlNode root, List<YamlNode> resourceFiles, ParseContext parsing, LintProblems lint) {
        SharedConnection.noteIn(root, parsing);
        Optional<Config> config = layout.shape().read(root, "root", parsing);
        List<Config> holders = new ArrayList<>(config.stream().toList());
        for (YamlNode file : resourceFiles) {
            ConfigFields.RESOURCE_FILE.shape().read(file, "root", parsing).ifPresent(holders::add);
        }
        parsing.checkWhole();
        Map<String, ComponentConfig> resources = new HashMap<>();
        for (Config holder : holders) {
            ConfigFields.RESOURCES.stream()
                    .flatMap(field -> holder.get(field).stream())
                    .forEach(resource -> resources.put(resource.label(), resource));
        }
        return config.filter(unused -> lint.errorCount() == 0)
                .map(read -> new ParsedConfig(
                        read,
                        resources,
                        ErrorFields.read(read, parsing.errorHandlers(), lint),
                        parsing.redactor(),
                        parsing.metricsMappings()));
    }

    /** The {@code pipeline.max_bytes} of the config, or its default in this JVM. */
    public long byteBudget(int pipelinesInProcess) {
        return config.get(ConfigFields.PIPELINE)
                .get(ConfigFields.MAX_BYTES)
                .orElse(Math.min(
                        Runtime.getRuntime().maxMemory() / Math.max(8, 4L * pipelinesInProcess),
                        Math.min(256L << 20, BufferFields.limitOf(config))));
    }

    public List<ComponentConfig> processors() {
        return config.get(ConfigFields.PIPELINE).get(ConfigFields.PROCESSORS);
    }

    int threads() {
        int threads = config.get(ConfigFields.PIPELINE).get(ConfigFields.THREADS);
        return threads > 0 ? threads : Runtime.getRuntime().availableProcessors();
    }
}
