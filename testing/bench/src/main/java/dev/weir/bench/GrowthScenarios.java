package dev.weir.bench;

import dev.weir.bench.workload.AdminCost;
import dev.weir.bench.workload.FootprintWorkload;
import dev.weir.bench.workload.RecoveryWorkload;
import dev.weir.bench.workload.RegistryLoad;
import dev.weir.bench.workload.WakeUp;
import dev.weir.bench.workload.Workload;
import java.time.Duration;
import java.util.List;

/** How Weir's costs grow. Each row sets a large node against one of a tenth of its size, or less. */
final class GrowthScenarios {
    private GrowthScenarios() {}

    static List<Scenario> all(double length) {
        Duration phase = Duration.ofMillis((long) (8000 * length));
        int megabytes = (int) Math.max(10, 1000 * length);
        return List.of(
                new Scenario(
                        "wake-up",
                        side("100,000 partitions", new WakeUp(100_000, phase), Scenarios.CACHING),
                        side("10 partitions", new WakeUp(10, phase), Scenarios.CACHING)),
                new Scenario(
                        "recovery",
                        side(10 * megabytes + " MB of log", new RecoveryWorkload(10 * megabytes, megabytes / 10)),
                        side(megabytes + " MB of log", new RecoveryWorkload(megabytes, megabytes / 10))),
                new Scenario(
                        "memory",
                        side("100,000 partitions", new FootprintWorkload(100_000)),
                        side("10,000 partitions", new FootprintWorkload(10_000))),
                new Scenario(
                        "registry-load",
                        side("10,000 subjects", new RegistryLoad(10_000)),
                        side("1,000 subjects", new RegistryLoad(1000))),
                new Scenario(
                        "admin",
                        side("20,000 of each", new AdminCost(20_000)),
                        side("2,000 of each", new AdminCost(2000))));
    }

    private static Scenario.Side side(String name, Workload workload, String... settings) {
        return new Scenario.Side(Contender.weir(name, "", settings), workload);
    }
}
