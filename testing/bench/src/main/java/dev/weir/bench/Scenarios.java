package dev.weir.bench;

import dev.weir.bench.workload.AclCost;
import dev.weir.bench.workload.BulkWorkload;
import dev.weir.bench.workload.CapacityWorkload;
import dev.weir.bench.workload.ColdRead;
import dev.weir.bench.workload.EnduranceWorkload;
import dev.weir.bench.workload.IdleConsumers;
import dev.weir.bench.workload.LagCost;
import dev.weir.bench.workload.ManyPartitions;
import dev.weir.bench.workload.ShareWorkload;
import dev.weir.bench.workload.StartupWorkload;
import dev.weir.bench.workload.SubscribeWorkload;
import dev.weir.bench.workload.TailWorkload;
import dev.weir.bench.workload.TieredNode;
import dev.weir.bench.workload.TransactionWorkload;
import dev.weir.bench.workload.Workload;
import dev.weir.harness.JvmGauges;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Every row of the benchmark. Apart from the floods, both sides of a row give the same durability, except in {@code start}, {@code tail-fsync} and those of share groups. */
final class Scenarios {
    static final String CACHING = "write_caching_default=true";

    private Scenarios() {}

    static List<Scenario> all(double length) {
        return Stream.concat(usual(length).stream(), lengthy(length).stream()).toList();
    }

    /** Those that run when none is named. */
    static List<Scenario> usual(double length) {
        return Stream.of(
                        FloodScenarios.all(length),
                        ofBrokers(length),
                        GrowthScenarios.all(length),
                        ClusterScenarios.all(length),
                        PipelineScenarios.all(length),
                        PipelineScenarios.ofMessageBrokers(length))
                .flatMap(List::stream)
                .toList();
    }

    private static List<Scenario> lengthy(double length) {
        return List.of(
                new Scenario(
                        "endurance",
                        new EnduranceWorkload(Duration.ofSeconds((long) (1800 * length))),
                        Contender.weir("Weir", JvmGauges.TRACK_NATIVE_MEMORY)),
                ClusterScenarios.soak(length));
    }

    private static List<Scenario> ofBrokers(double length) {
        Contender weir = Contender.weir("Weir", "", CACHING);

        Contender kafka = Contender.kafka();
        Contender durableWeir = Contender.weir("Weir", "");
        Contender durableKafka = Contender.kafka("log.flush.interval.messages=1");

        Duration phase = Duration.ofMillis((long) (8000 * length));
        int bulkRecords = (int) (1_000_000 * length);
        Workload bulk = new BulkWorkload(1000, bulkRecords);
        Workload tail = new TailWorkload(100, 2000, 1, phase);
        Workload wideFetch = new TailWorkload(1000, 100, 2, phase);
        int scrapes = Math.max(1, (int) (16 * length));
        return List.of(
                new Scenario("start", new StartupWorkload(), durableWeir, kafka),
                new Scenario("bulk", bulk, weir, kafka),
                new Scenario("bulk-durable", bulk, durableWeir, durableKafka),
                new Scenario(
                        "bulk-tls", bulk, SecuredContenders.weirOverTls(CACHING), SecuredContenders.kafkaOverTls()),
                new Scenario("acls", new AclCost(phase), SecuredContenders.weirWithSasl(CACHING)),
                new Scenario("tiny", new BulkWorkload(100, (int) (4_000_000 * length)), weir, kafka),
                new Scenario("tail", tail, weir, kafka),
                new Scenario("tail-durable", tail, durableWeir, durableKafka),
                new Scenario(
                        "tail-fsync",
                        tail,
                        new Contender("Weir, with fsync", Contender.Product.WEIR, durableWeir.setup()),
                        kafka),
                new Scenario("wide-fetch", wideFetch, weir, kafka),
                new Scenario("transactions", new TransactionWorkload(4, phase), durableWeir, durableKafka),
                new Scenario(
                        "subscribe", new SubscribeWorkload((int) Math.max(1, 100 * length)), durableWeir, durableKafka),
                new Scenario("share", new ShareWorkload(8, 500, (int) (2_000_000 * length)), durableWeir, kafka),
                new Scenario("share-single", new ShareWorkload(8, 1, (int) (40_000 * length)), durableWeir, kafka),
                new Scenario(
                        "share-idle",
                        new Scenario.Side(Contender.weir("Share consumers", ""), new IdleConsumers(50, true, phase)),
                        new Scenario.Side(
                                Contender.weir("Ordinary consumers", ""), new IdleConsumers(50, false, phase))),
                new Scenario("partitions", new ManyPartitions(5000), weir, kafka),
                new Scenario(
                        "polling",
                        wideFetch,
                        Contender.weir("non_polling", "", CACHING, "fetch_read_strategy=non_polling"),
                        Contender.weir("polling", "", CACHING, "fetch_read_strategy=polling")),
                new Scenario("lag", new LagCost(1, 10_000, "gzip", scrapes), Contender.weir("Weir", "", CACHING)),
                new Scenario("lag-wide", new LagCost(100, 500, "none", scrapes), Contender.weir("Weir", "", CACHING)),
                new Scenario(
                        "cold-read",
                        new ColdRead((int) (1_200_000 * length), phase),
                        new Contender(
                                "Weir, 256 MB heap",
                                Contender.Product.WEIR,
                                directory -> TieredNode.prepare(Contender.launcher("-Xmx256m"), directory))),
                new Scenario(
                        "small-heap", new CapacityWorkload(10_000), Contender.weir("Weir, 256 MB heap", "-Xmx256m")));
    }

    /** For the help text. */
    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return all(1).stream().map(Scenario::name).iterator();
        }
    }
}
