package dev.weir.bench.workload;

import dev.weir.harness.RunningProgram;
import java.time.Duration;

/** Time, and a running program's CPU time, since this was made. */
final class Stopwatch {
    private final RunningProgram program;
    private final Duration startCpu;
    private final long startNanos = System.nanoTime();

    Stopwatch(RunningProgram program) {
        this.program = program;
        this.startCpu = program.cpuTime();
    }

    static double secondsSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e9;
    }

    double seconds() {
        return secondsSince(startNanos);
    }

    double cpuSeconds() {
        return program.cpuTime().minus(startCpu).toNanos() / 1e9;
    }
}
