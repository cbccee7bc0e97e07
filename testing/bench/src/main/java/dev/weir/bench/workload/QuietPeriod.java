package dev.weir.bench.workload;

import dev.weir.harness.Brokers;
import java.io.IOException;

/** Keeps one phase from paying for the one before. */
final class QuietPeriod {
    private static final long SAMPLE_MILLIS = 500;
    private static final int MAX_SAMPLES = 30;
    private static final double QUIET_CPU_SECONDS = 0.025;

    /** More, because the clients' process also does the sampling. */
    private static final double QUIET_CLIENT_CPU_SECONDS = 0.1;

    private QuietPeriod() {}

    /** Writes out the page cache, and waits for the compilers and background work of the broker and of the clients to finish. */
    static void untilQuiet(Brokers brokers) throws IOException, InterruptedException {
        DiskWorkload.sync();
        for (int sample = 0; sample < MAX_SAMPLES; sample++) {
            var stopwatch = new Stopwatch(brokers);
            var clients = new Stopwatch(
                    () -> ProcessHandle.current().info().totalCpuDuration().orElseThrow());
            Thread.sleep(SAMPLE_MILLIS);
            if (stopwatch.cpuSeconds() < QUIET_CPU_SECONDS && clients.cpuSeconds() < QUIET_CLIENT_CPU_SECONDS) {
                return;
            }
        }
        System.err.println("The broker or its clients did not come to rest, so some CPU time may go uncounted.");
    }
}
