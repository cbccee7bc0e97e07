package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.Brokers;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutionException;

public interface Workload {
    /** Starts the broker, warms it up and measures it. Fails unless every record is read back as it was written. */
    List<Measurement> run(Brokers brokers) throws IOException, InterruptedException, ExecutionException;

    /** Whether a run cannot warm up by itself, and so follows one whose readings are thrown away. */
    default boolean needsRehearsal() {
        return false;
    }
}
