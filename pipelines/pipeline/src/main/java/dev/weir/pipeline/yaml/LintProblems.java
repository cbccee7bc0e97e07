package dev.weir.pipeline.yaml;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Everything that is wrong with a config, gathered so that it can be reported at once. */
public final class LintProblems {
    public record Finding(boolean isError, ConfigLocation place, String message) {}

    // A set, because a block that is used through several aliases is read several times.
    private final Set<Finding> findings = new LinkedHashSet<>();
    private int errorCount;

    public void error(ConfigLocation place, String message) {
        errorCount++;
        findings.add(new Finding(true, place, message));
    }

    public void warn(ConfigLocation place, String message) {
        findings.add(new Finding(false, place, message));
    }

    /** Grows with every error, also with one that repeats an earlier one. */
    public int errorCount() {
        return errorCount;
    }

    public List<Finding> inFileOrder() {
        return findings.stream()
                .sorted(Comparator.comparing(
                        Finding::place,
                        Comparator.comparing(ConfigLocation::file)
                                .thenComparingInt(ConfigLocation::line)
                                .thenComparingInt(ConfigLocation::column)))
                .toList();
    }
}
