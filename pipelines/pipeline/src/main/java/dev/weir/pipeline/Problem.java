package dev.weir.pipeline;

import dev.weir.pipeline.schema.Redactor;
import dev.weir.pipeline.yaml.ConfigLocation;
import dev.weir.pipeline.yaml.EnvironmentVariables;
import dev.weir.pipeline.yaml.LintProblems;
import java.util.List;

/**
 * Something wrong with a config. It holds no secret.
 *
 * @param isError if not, it is a warning, and the config runs
 * @param line from 1, or 0 if the problem is with the whole file or with a flag
 */
public record Problem(boolean isError, String file, int line, int column, String message) {
    static List<Problem> listOf(LintProblems lint, EnvironmentVariables variables, Redactor redactor) {
        return lint.inFileOrder().stream()
                .map(finding -> new Problem(
                        finding.isError(),
                        finding.place().file(),
                        finding.place().line(),
                        finding.place().column(),
                        redactor.redact(variables.conceal(finding.message()))))
                .toList();
    }

    /** In the form that editors link: {@code file:line:column: error: message}. */
    @Override
    public String toString() {
        return new ConfigLocation(file, line, column) + (isError ? ": error: " : ": warning: ") + message;
    }
}
