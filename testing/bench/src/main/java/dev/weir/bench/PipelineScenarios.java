package dev.weir.bench;

import dev.weir.bench.workload.AvroRate;
import dev.weir.bench.workload.BareClient;
import dev.weir.bench.workload.CopyPrograms;
import dev.weir.bench.workload.CopyWorkload;
import dev.weir.bench.workload.MappingRate;
import dev.weir.bench.workload.MessagingWorkload;
import dev.weir.bench.workload.SqlInsertWorkload;
import dev.weir.bench.workload.Workload;
import dev.weir.harness.Program;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** The rows that compare pipeline runners. Both sides of a row read and write the same kind of broker: Apache Kafka. */
final class PipelineScenarios {
    private static final int THREADS = 64;
    private static final int WAIT_MILLIS = 10;

    private PipelineScenarios() {}

    static List<Scenario> all(double length) {
        Program weir = Contender.launcher("");
        CopyWorkload.Load slow = new CopyWorkload.Load(1, 100, (int) (80_000 * length));
        CopyWorkload.Load bulk = new CopyWorkload.Load(10, 200, (int) (30_000_000 * length));
        Scenario.Side parallel = side("Weir", CopyPrograms.weirWaiting(weir, THREADS, WAIT_MILLIS), slow);
        Scenario.Side keyed = side("Weir", CopyPrograms.weir(weir, "key"), bulk);
        return List.of(
                new Scenario(
                        "slow-serial",
                        parallel,
                        side(
                                "Weir, 1 thread",
                                CopyPrograms.weirWaiting(weir, 1, WAIT_MILLIS),
                                new CopyWorkload.Load(1, 100, (int) (600 * length)))),
                new Scenario(
                        "slow-peer",
                        parallel,
                        peer("Parallel Consumer", CopyPrograms.parallelConsumer(THREADS, WAIT_MILLIS), slow)),
                new Scenario(
                        "copy-order",
                        keyed,
                        new Scenario.Side(
                                onKafka("Weir, `ordering: none`", Contender.Product.WEIR),
                                new CopyWorkload(CopyPrograms.weir(weir, "none"), bulk, false))),
                new Scenario("copy-peer", keyed, peer("MirrorMaker 2", CopyPrograms.mirrorMaker(), bulk)),
                inProcess(
                        "mapping",
                        "Jackson",
                        withWeir -> new MappingRate(withWeir, Duration.ofMillis((long) (2000 * length)))),
                inProcess(
                        "avro",
                        "Avro's library",
                        withWeir -> new AvroRate(withWeir, Duration.ofMillis((long) (2000 * length)))),
                inProcess(
                        "sql-insert",
                        "JDBC",
                        withWeir -> new SqlInsertWorkload(withWeir, (int) Math.max(1, 300 * length))));
    }

    static List<Scenario> ofMessageBrokers(double length) {
        return Stream.of(BareClient.Kind.values())
                .map(kind -> inProcess(
                        kind.name().toLowerCase(Locale.ROOT).replace('_', '-'),
                        "Bare client",
                        withWeir -> new MessagingWorkload(kind, withWeir, length)))
                .toList();
    }

    /** The broker that each side is given is never started. */
    private static Scenario inProcess(String name, String peer, Function<Boolean, Workload> workload) {
        Contender weir = Contender.weir("Weir", "");
        return new Scenario(
                name,
                new Scenario.Side(weir, workload.apply(true)),
                new Scenario.Side(new Contender(peer, Contender.Product.KAFKA, weir.setup()), workload.apply(false)));
    }

    private static Scenario.Side side(String name, CopyWorkload.Copier copier, CopyWorkload.Load load) {
        return new Scenario.Side(onKafka(name, Contender.Product.WEIR), new CopyWorkload(copier, load, true));
    }

    private static Scenario.Side peer(String name, CopyWorkload.Copier copier, CopyWorkload.Load load) {
        return new Scenario.Side(onKafka(name, Contender.Product.KAFKA), new CopyWorkload(copier, load, true));
    }

    private static Contender onKafka(String name, Contender.Product product) {
        return new Contender(name, product, Contender.kafka().setup());
    }
}
