package dev.weir.bench.workload;

import dev.weir.harness.BrokerProcess;
import java.time.Duration;

/** Time, and a running broker's CPU time, since this was made. */
final class Stopwatch {
    private final BrokerProcess broker;
    private final Duration startCpu;
    private final long startNanos = System.nanoTime();

    Stopwatch(BrokerProcess broker) {
        this.broker = broker;
        this.startCpu = broker.cpuTime();
    }

    static double secondsSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e9;
    }

    double seconds() {
        return secondsSince(startNanos);
    }

    double brokerCpuSeconds() {
        return broker.cpuTime().minus(startCpu).toNanos() / 1e9;
    }
}
