package dev.weir.pipeline.assembly;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.flow.ErrorHandling;
import dev.weir.pipeline.schema.Blueprint;
import dev.weir.pipeline.schema.Reading;
import dev.weir.pipeline.schema.Redactor;
import dev.weir.pipeline.yaml.Findings;
import dev.weir.pipeline.yaml.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A config and its resource files, read without errors. */
public record Plan(Config config, Map<String, Blueprint> resources, ErrorHandling errorHandling, Redactor redactor) {
    /** Empty if there were errors, which are then among the findings. */
    public static Optional<Plan> read(Node root, List<Node> resourceFiles, Reading reading, Findings findings) {
        return read(Layout.CONFIG, root, resourceFiles, reading, findings);
    }

    /** For a config of processors and resources alone. */
    public static Optional<Plan> readProcessors(
            Node root, List<Node> resourceFiles, Reading reading, Findings findings) {
        return read(Layout.PROCESSORS_ONLY, root, resourceFiles, reading, findings);
    }

    private static Optional<Plan> read(
            Type<Config> layout, Node root, List<Node> resourceFiles, Reading reading, Findings findings) {
        Optional<Config> config = layout.shape().read(root, "root", reading);
        List<Config> holders = new ArrayList<>(config.stream().toList());
        for (Node file : resourceFiles) {
            Layout.RESOURCE_FILE.shape().read(file, "root", reading).ifPresent(holders::add);
        }
        reading.checkWhole();
        Map<String, Blueprint> resources = new HashMap<>();
        for (Config holder : holders) {
            Layout.RESOURCES.stream()
                    .flatMap(field -> holder.get(field).stream())
                    .forEach(resource -> resources.put(resource.label(), resource));
        }
        return config.filter(unused -> findings.errorCount() == 0)
                .map(read -> new Plan(
                        read,
                        resources,
                        ErrorFields.read(read, reading.errorHandlers(), findings),
                        reading.redactor()));
    }

    /** The {@code pipeline.max_bytes} of the config, or its default in this JVM. */
    public long byteBudget(int pipelinesInProcess) {
        return config.get(Layout.PIPELINE)
                .get(Layout.MAX_BYTES)
                .orElse(Math.min(Runtime.getRuntime().maxMemory() / Math.max(8, 4L * pipelinesInProcess), 256L << 20));
    }

    public List<Blueprint> processors() {
        return config.get(Layout.PIPELINE).get(Layout.PROCESSORS);
    }

    int threads() {
        int threads = config.get(Layout.PIPELINE).get(Layout.THREADS);
        return threads > 0 ? threads : Runtime.getRuntime().availableProcessors();
    }
}
