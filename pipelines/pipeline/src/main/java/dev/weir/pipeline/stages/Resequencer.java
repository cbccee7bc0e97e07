package dev.weir.pipeline.stages;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Lets the results of jobs go on in the order in which the jobs arrived, whatever order they finish in. */
final class Resequencer {
    private final Consumer<ProcessorJob> forward;

    /** With whether each has its results. */
    private final Map<ProcessorJob, Boolean> line = new LinkedHashMap<>();

    Resequencer(Consumer<ProcessorJob> forward) {
        this.forward = forward;
    }

    void add(ProcessorJob job) {
        line.put(job, false);
    }

    /** A job that is not in the line goes on at once. */
    void complete(ProcessorJob job) {
        if (line.isEmpty() || line.replace(job, true) == null) {
            forward.accept(job);
        } else {
            advance();
        }
    }

    /** For a job that the later ones must no longer wait for. */
    void remove(ProcessorJob job) {
        if (line.remove(job) != null) {
            advance();
        }
    }

    private void advance() {
        while (!line.isEmpty() && line.values().iterator().next()) {
            ProcessorJob first = line.keySet().iterator().next();
            line.remove(first);
            forward.accept(first);
        }
    }
}
