package dev.weir.pipeline;

import java.util.List;

/** The outcome of one of a config's unit tests. It passed if there are no failures. */
public record TestResult(String name, List<String> failures) {}
