package dev.weir.bench.workload;

import dev.weir.harness.Brokers;
import java.time.Duration;
import java.util.function.Supplier;

/** Time, and a running program's CPU time, since this was made. */
final class Stopwatch {
    private final Supplier<Duration> cpuTime;
    private final Duration startCpu;
    private final long startNanos = System.nanoTime();

    Stopwatch(Brokers brokers) {
        this(brokers::cpuTime);
    }

    Stopwatch(Supplier<Duration> cpuTime) {
        this.cpuTime = cpuTime;
        this.startCpu = cpuTime.get();
    }

    static double secondsSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e9;
    }

    double seconds() {
        return secondsSince(startNanos);
    }

    double cpuSeconds() {
        return cpuTime.get().minus(startCpu).toNanos() / 1e9;
    }
}
