package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.MachineFaults;
import dev.weir.harness.WeirProcess;
import dev.weir.harness.WeirProcessCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Real processes and stock clients under a seeded schedule of faults. {@code -Dfaults} and {@code -Dseed} choose it. */
class FaultInterop {
    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void nothingIsLostRepeatedOrBroughtBack(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory)
            throws Exception {
        long seed = Long.getLong("seed", new Random().nextInt());
        Random random = new Random(seed);
        List<Fault> schedule = Fault.schedule(Integer.getInteger("faults", 0), random);
        System.out.println("Seed " + seed + ", in " + directory);
        Path store = directory.resolve("store");
        // The journal is tiny, so that a replica which misses a few seconds must copy segments.
        try (var cluster = WeirProcessCluster.withProxies(
                MachineFaults.preloadedInto(WeirProcess.fromClassPath(), directory),
                directory,
                3,
                "--set=raft_election_timeout_ms=1000",
                "--set=raft_journal_bytes=16384",
                "--set=journal_checkpoint_bytes=262144",
                "--set=log_compaction_interval_ms=500",
                "--set=cloud_storage_orphan_age_ms=1000",
                "--set=storage_scrub_interval_ms=1000",
                "--set=storage_scrub_bytes_per_second=100000000",
                "--set=cloud_storage_url=file://" + store)) {
            cluster.startAll();
            Clusters.awaitHealthy(cluster);
            History history;
            try (var workload = new Workload(cluster, Map.of("segment.ms", "2000", "retention.ms", "-1"), seed);
                    var compacted = new CompactedWorkload(cluster.clients(), seed);
                    var shared = new ShareWorkload(cluster.clients(), seed)) {
                for (Fault fault : schedule) {
                    workload.awaitWrites();
                    System.out.println(Instant.now() + " " + fault);
                    fault.inflict(cluster, random);
                    workload.requireAlive();
                }
                Clusters.awaitHealthy(cluster);
                history = workload.finish();
                compacted.finishAndCheck();
                shared.finishAndCheck();
                System.out.println("Plain writes that failed: " + workload.refusals);
            }
            System.out.println(summaryOf(schedule, history, directory));
            assertOnlyNeededObjectsStay(cluster, store);

            assertThat(Checker.anomaliesIn(history)).as("seed %d", seed).isEmpty();
            assertThat(linesOfEveryLog(directory))
                    .filteredOn(line -> line.contains("ERROR"))
                    .allMatch(line -> line.contains(" is damaged at byte "));
            for (Checker.Anomaly bug : Checker.Anomaly.values()) {
                assertThat(Checker.anomaliesIn(PlantedBugs.plant(bug, history)))
                        .as("with %s planted", bug)
                        .containsOnlyKeys(bug);
            }
        }
    }

    /** Whatever deposed leaders and killed uploads have left must go too. */
    private static void assertOnlyNeededObjectsStay(WeirProcessCluster cluster, Path store) throws Exception {
        Callable<List<Path>> objects = () -> {
            try (Stream<Path> files = Files.walk(store)) {
                return files.filter(file -> file.toString().contains(".segment"))
                        .toList();
            }
        };
        assertThat(await().atMost(Clusters.PATIENCE).ignoreExceptions().until(objects, Objects::nonNull))
                .isNotEmpty();
        try (Admin admin = cluster.clients().admin()) {
            admin.deleteTopics(List.of(Workload.TIERED)).all().get();
        }
        await().atMost(Duration.ofSeconds(30)).ignoreExceptions().until(objects, List::isEmpty);
    }

    private static List<String> linesOfEveryLog(Path directory) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> nodes = Files.list(directory)) {
            for (Path node :
                    nodes.filter(each -> Files.exists(each.resolve("weir.log"))).toList()) {
                lines.addAll(Files.readAllLines(node.resolve("weir.log")));
            }
        }
        return lines;
    }

    private static String summaryOf(List<Fault> schedule, History history, Path directory) throws IOException {
        List<String> log = linesOfEveryLog(directory);
        return "Faults: %s%nWrites: %s in %d transactions and outside%nReads: %d%nProbes: %s%nTerms led: %d%nSnapshots copied: %d%nSegments repaired: %d%nReplicas copied afresh: %d%nHung disks noticed: %d"
                .formatted(
                        countBy(schedule, fault -> fault),
                        countBy(history.writes(), History.Write::fate),
                        history.writes().stream()
                                        .map(History.Write::transaction)
                                        .distinct()
                                        .count()
                                - 1,
                        history.reads().size(),
                        countBy(history.probes(), History.Probe::subject),
                        countOf(log, "Leading lane"),
                        countOf(log, "bytes that it lacked"),
                        countOf(log, "Repaired from"),
                        countOf(log, "is being copied afresh"),
                        countOf(log, "The disk has not answered"));
    }

    private static long countOf(List<String> log, String text) {
        return log.stream().filter(line -> line.contains(text)).count();
    }

    private static <T, K> Map<K, Long> countBy(Collection<T> items, Function<T, K> key) {
        return items.stream().collect(Collectors.groupingBy(key, TreeMap::new, Collectors.counting()));
    }
}
