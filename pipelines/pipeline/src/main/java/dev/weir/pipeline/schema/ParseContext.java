package dev.weir.pipeline.schema;

import dev.weir.pipeline.metrics.MetricsMapping;
import dev.weir.pipeline.yaml.EnvironmentVariables;
import dev.weir.pipeline.yaml.LintProblems;
import dev.weir.pipeline.yaml.YamlNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What is learnt while one config and its resource files are read. */
public final class ParseContext {
    final ComponentCatalog catalog;
    final LintProblems lint;
    final ComponentLabels labels = new ComponentLabels();
    final Map<String, String> environment;
    private final ErrorHandlers errorHandlers = new ErrorHandlers();
    private final List<MetricsMapping> metricsMappings = new ArrayList<>();
    private final Set<String> secrets = new HashSet<>();

    /** Whether a field of the component that is being read has looked at a message's error. */
    boolean readsErrors;

    /** Whether one has looked at the batch that a message is in. */
    boolean readsBatch;

    /** The top-level {@code redpanda} block. */
    Map<String, YamlNode.Entry> sharedConnection = Map.of();

    int templateDepth;
    int expansions;

    public ParseContext(ComponentCatalog catalog, EnvironmentVariables variables, LintProblems lint) {
        this.environment = variables.values();
        this.catalog = catalog;
        this.lint = lint;
    }

    /** Call once every file has been read. */
    public void checkWhole() {
        labels.checkReferences(lint);
    }

    /** Those of the templates, the innermost first. */
    public List<MetricsMapping> metricsMappings() {
        return metricsMappings;
    }

    public ErrorHandlers errorHandlers() {
        return errorHandlers;
    }

    public Redactor redactor() {
        return new Redactor(secrets);
    }

    void addSecret(String secret) {
        secrets.add(secret);
    }

    /** Reports a value of the wrong form. It does not quote the value, which may be a secret. */
    void mismatch(YamlNode node, String path, String expectation) {
        String found = node instanceof YamlNode.Sequence
                ? "a list"
                : node instanceof YamlNode.Block ? "a block" : node.isBlank() ? "nothing" : "a single value";
        lint.error(node.place(), "%s must be %s, but is %s".formatted(nameOf(path), expectation, found));
    }

    /** The end of a path, which is enough beside a line number: {@code topics}, or {@code topics.2}. */
    static String nameOf(String path) {
        return path.equals("root") ? "the config" : path.replaceFirst("^.*\\.(?=[^.\\d])", "");
    }
}
