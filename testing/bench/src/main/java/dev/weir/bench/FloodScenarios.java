package dev.weir.bench;

import dev.weir.bench.workload.ColdPartitionRead;
import dev.weir.bench.workload.FloodShape;
import dev.weir.bench.workload.FloodWorkload;
import dev.weir.bench.workload.SchemaIdCost;
import dev.weir.bench.workload.Workload;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** What the brokers can take, each on its defaults. So Weir syncs before every acknowledgement, and Kafka does not. */
final class FloodScenarios {
    private FloodScenarios() {}

    static List<Scenario> all(double length) {
        Contender weir = Contender.weir("Weir", "");
        Contender kafka = Contender.kafka();
        Contender weirCluster = ClusterScenarios.weir("Weir");
        Contender kafkaCluster = ClusterScenarios.kafka();
        Duration warmUp = Duration.ofMillis((long) (16_000 * length));
        Duration measured = Duration.ofMillis((long) (5000 * length));
        Function<FloodShape, Workload> flood = shape -> new FloodWorkload(shape, warmUp, measured, false);
        return List.of(
                new Scenario("flood-large", flood.apply(FloodShape.LARGE), weir, kafka),
                new Scenario("flood-default", flood.apply(FloodShape.DEFAULT), weir, kafka),
                new Scenario("flood-wide", flood.apply(FloodShape.WIDE), weir, kafka),
                new Scenario("flood-single", flood.apply(FloodShape.SINGLE), weir, kafka),
                new Scenario(
                        "flood-retention",
                        new FloodWorkload(FloodShape.LARGE, warmUp, measured.multipliedBy(8), true),
                        weir),
                validation("schema-validation", new FloodWorkload(FloodShape.DEFAULT, warmUp, measured, false)),
                validation("schema-validation-small", new FloodWorkload(FloodShape.SMALL, warmUp, measured, false)),
                new Scenario("cluster-flood-large", flood.apply(FloodShape.LARGE), weirCluster, kafkaCluster),
                new Scenario("cluster-flood-default", flood.apply(FloodShape.DEFAULT), weirCluster, kafkaCluster),
                new Scenario("cold-partition-large", new ColdPartitionRead(250, warmUp), weir, kafka),
                new Scenario("cold-partition-default", new ColdPartitionRead(16, warmUp), weir, kafka));
    }

    private static Scenario validation(String name, FloodWorkload flood) {
        return new Scenario(
                name,
                new Scenario.Side(Contender.weir("With validation", ""), new SchemaIdCost(flood, true)),
                new Scenario.Side(Contender.weir("Without", ""), new SchemaIdCost(flood, false)));
    }
}
