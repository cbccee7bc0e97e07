package dev.weir.systemtests.tier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.HttpCalls;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import dev.weir.systemtests.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real nodes and copies of their directories, against one store. Each hundred records fill a segment. */
abstract class OwnershipContract {
    static final TopicPartition HISTORY = new TopicPartition("history", 0);
    private static final String FOREIGN = "weir_tier_store_failing{reason=\"foreign\"} ";

    private final List<BrokerProcess> nodes = new ArrayList<>();
    StoreFixture fixture;
    private String clusterId;
    Path directory;
    BrokerProcess original;

    abstract StoreFixture start(Path directory) throws Exception;

    @BeforeEach
    void tierThreeSegments(@TempDir Path temporary) throws Exception {
        directory = temporary;
        fixture = start(directory);
        original = node("original");
        original.start();
        try (Admin admin = original.clients().admin()) {
            clusterId = admin.describeCluster().clusterId().get();
        }
        create(HISTORY, "0");
        write(original, HISTORY, 0, 400);
        awaitEvictionBelow(original, 300);
    }

    @AfterEach
    void stop() {
        nodes.forEach(BrokerProcess::close);
        fixture.close();
    }

    private void create(TopicPartition partition, String localBytes) throws Exception {
        Map<String, String> settings =
                Map.of("remote.storage.enable", "true", "segment.bytes", "1024", "local.retention.bytes", localBytes);
        original.clients().createTopic(partition.topic(), 1, settings);
    }

    BrokerProcess node(String name) throws IOException {
        BrokerProcess node = WeirProcess.serve(
                fixture.weir(),
                Files.createDirectories(directory.resolve(name)),
                "--set=shards=1",
                "--set=log_retention_check_interval_ms=50");
        nodes.add(node);
        return node;
    }

    private BrokerProcess copyOfTheOriginal() throws Exception {
        BrokerProcess copy = node("copy");
        original.stop();
        Program.of("cp", "-a", directory + "/original/data", directory + "/copy/data")
                .run()
                .orThrow();
        return copy;
    }

    static void write(BrokerProcess node, TopicPartition partition, int from, int to) throws Exception {
        for (int first = from; first < to; first += 100) {
            Topics.write(node.clients(), partition, "none", Topics.numbers(first, first + 100));
        }
    }

    static long localStartOf(BrokerProcess node) throws Exception {
        try (Admin admin = node.clients().admin()) {
            return admin.listOffsets(Map.of(HISTORY, OffsetSpec.earliestLocal()))
                    .partitionResult(HISTORY)
                    .get()
                    .offset();
        }
    }

    static void awaitEvictionBelow(BrokerProcess node, long offset) {
        await().atMost(Topics.PATIENCE).until(() -> localStartOf(node) >= offset);
    }

    private List<String> objects() throws IOException {
        return fixture.store().list(clusterId + "/2/").stream().sorted().toList();
    }

    private static String metricsOf(BrokerProcess node) throws Exception {
        return HttpCalls.get(WeirProcess.httpUrl(node) + "/metrics").body();
    }

    static void awaitRefusal(BrokerProcess node, String reason) throws Exception {
        await().atMost(Topics.PATIENCE)
                .ignoreExceptions()
                .until(() -> metricsOf(node).contains(FOREIGN + "1.0"));
        // Time for several sweeps, which must do nothing.
        Thread.sleep(Duration.ofSeconds(3).toMillis());
        assertThat(node.log().lines().filter(line -> line.contains("weir storage take-over")))
                .singleElement()
                .asString()
                .contains(reason);
    }

    private Program.Result takeOver(String name, String... options) throws Exception {
        return fixture.weir()
                .with("storage", "take-over", "--data-dir", directory + "/" + name + "/data")
                .with(options)
                .run();
    }

    @Test
    void aRestoreDrillChangesNothingEvenIfItStartsFirst() throws Exception {
        BrokerProcess copy = copyOfTheOriginal();
        List<String> stored = objects();
        copy.start();
        assertThat(Topics.read(copy.clients(), HISTORY)).isEqualTo(Topics.numbers(0, 400));
        write(copy, HISTORY, 1000, 1300);
        try (Admin admin = copy.clients().admin()) {
            admin.deleteRecords(Map.of(HISTORY, RecordsToDelete.beforeOffset(300)))
                    .all()
                    .get();
        }
        awaitRefusal(copy, "is a copy of the data directory that owns it");
        assertThat(objects()).isEqualTo(stored);
        assertThat(localStartOf(copy)).isEqualTo(300);

        original.start();
        write(original, HISTORY, 400, 600);
        awaitEvictionBelow(original, 500);
        assertThat(Topics.read(original.clients(), HISTORY)).isEqualTo(Topics.numbers(0, 600));
        assertThat(metricsOf(original)).contains(FOREIGN + "0.0");
    }

    @Test
    void aDirectoryThatIsRolledBackInPlaceIsBehindUntilItTakesOver() throws Exception {
        copyOfTheOriginal();
        original.start();
        write(original, HISTORY, 400, 700);
        awaitEvictionBelow(original, 600);
        assertThat(takeOver("original", "--yes").err()).contains("is locked by another running Weir");
        original.stop();
        List<String> stored = objects();
        // As with a snapshot of the file system, the directory is still the same one.
        Path lanes = directory.resolve("original/data/lanes");
        Files.move(lanes, directory.resolve("newer"));
        Files.move(directory.resolve("copy/data/lanes"), lanes);

        original.start();
        write(original, HISTORY, 400, 500);
        awaitRefusal(original, "is behind it");
        assertThat(objects()).isEqualTo(stored);
        original.stop();

        assertThat(takeOver("original").exitCode()).as("without consent").isNotZero();
        takeOver("original", "--yes").orThrow();
        original.start();
        write(original, HISTORY, 500, 600);
        awaitEvictionBelow(original, 500);
        assertThat(Topics.read(original.clients(), HISTORY)).isEqualTo(Topics.numbers(0, 600));
        assertThat(objects()).containsAll(stored);
    }

    @Test
    void takingOverShutsTheOriginalOut() throws Exception {
        BrokerProcess copy = copyOfTheOriginal();
        takeOver("copy", "--yes").orThrow();
        original.start();
        awaitRefusal(original, "is a copy of the data directory that owns it");

        copy.start();
        write(copy, HISTORY, 400, 500);
        awaitEvictionBelow(copy, 400);
    }

    @Test
    void anObjectThatVanishesIsUploadedAgain() throws Exception {
        List<String> evicted = objects();
        TopicPartition kept = new TopicPartition("kept", 0);
        create(kept, "-1");
        write(original, kept, 0, 300);
        List<String> stored = await().atMost(Topics.PATIENCE).until(this::objects, keys -> keys.size() == 5);
        fixture.store()
                .delete(stored.stream().filter(key -> !evicted.contains(key)).toList());

        await().atMost(Topics.PATIENCE.multipliedBy(2)).until(this::objects, stored::equals);
    }
}
