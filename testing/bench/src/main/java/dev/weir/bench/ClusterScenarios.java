package dev.weir.bench;

import dev.weir.bench.workload.BulkWorkload;
import dev.weir.bench.workload.FailoverWorkload;
import dev.weir.bench.workload.IdleWorkload;
import dev.weir.bench.workload.SoakWorkload;
import dev.weir.bench.workload.TailWorkload;
import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerGroup;
import dev.weir.harness.WeirProcessCluster;
import java.time.Duration;
import java.util.List;

/** Three nodes and three replicas. Both products sync before acknowledging: Weir on a majority, Kafka on all that are in sync. */
final class ClusterScenarios {
    private static final int NODES = 3;

    private ClusterScenarios() {}

    static List<Scenario> all(double length) {
        Contender weir = weir("Weir");
        Contender kafka = kafka("log.flush.interval.messages=1");
        Duration phase = Duration.ofMillis((long) (8000 * length));
        return List.of(
                new Scenario("cluster-bulk", new BulkWorkload(1000, (int) (500_000 * length)), weir, kafka),
                new Scenario("cluster-tail", new TailWorkload(100, 500, 1, phase), weir, kafka),
                new Scenario("cluster-failover", new FailoverWorkload(), weir, kafka),
                new Scenario(
                        "cluster-idle",
                        new Scenario.Side(weir("10,000 partitions"), new IdleWorkload(10_000, phase.multipliedBy(2))),
                        new Scenario.Side(weir("10 partitions"), new IdleWorkload(10, phase.multipliedBy(2)))));
    }

    static Scenario soak(double length) {
        return new Scenario("cluster-soak", new SoakWorkload(Duration.ofSeconds((long) (600 * length))), weir("Weir"));
    }

    static Contender kafka(String... properties) {
        return new Contender(
                "Apache Kafka",
                Contender.Product.KAFKA,
                directory -> ApacheKafka.prepareCluster(directory, NODES, properties));
    }

    static Contender weir(String name) {
        return new Contender(
                name,
                Contender.Product.WEIR,
                directory -> new BrokerGroup(WeirProcessCluster.of(Contender.launcher(""), directory, NODES)
                        .nodes()));
    }
}
