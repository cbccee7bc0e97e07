package dev.weir.pipeline;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.assembly.BuildFailure;
import dev.weir.pipeline.yaml.ConfigLocation;
import java.util.List;
import java.util.stream.Collectors;

/** A config that cannot run. The message has one line for each problem. */
public final class ConfigException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient List<Problem> problems;

    ConfigException(List<Problem> problems) {
        super(problems.stream().map(Problem::toString).collect(Collectors.joining("\n")));
        this.problems = List.copyOf(problems);
    }

    static ConfigException of(BuildFailure failure) {
        ConfigLocation place = failure.place();
        String message = requireNonNull(failure.getMessage());
        return new ConfigException(List.of(new Problem(true, place.file(), place.line(), place.column(), message)));
    }

    /** At least one is an error. */
    public List<Problem> problems() {
        return problems;
    }
}
