package dev.weir.systemtests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.cli.WeirCommand;
import dev.weir.cli.terminal.StopRequest;
import dev.weir.cli.terminal.Terminal;
import dev.weir.embedded.Weir;
import dev.weir.harness.Clients;
import dev.weir.harness.FileDamage;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import dev.weir.systemtests.CliFixture;
import dev.weir.systemtests.Topics;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code weir storage adopt}, from a store that real nodes have written. Each value of a plain record is its offset. */
class AdoptionTest {
    private static final Map<String, String> TIERED =
            Map.of("remote.storage.enable", "true", "segment.bytes", "1024", "local.retention.bytes", "0");
    private static final TopicPartition HISTORY = new TopicPartition("history", 1);
    private static final TopicPartition LEDGER = new TopicPartition("ledger", 0);

    @TempDir
    Path directory;

    private Weir.Builder tiered(Weir.Builder node) {
        return node.set("cloud_storage_url", "file://" + directory.resolve("store"))
                .set("log_retention_check_interval_ms", "50");
    }

    private Weir lone(String name) {
        return tiered(Weir.builder().dataDir(directory.resolve(name)))
                .set("shards", "2")
                .start();
    }

    private Program.Result adopt(Path dataDir, String... options) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        var terminal = new Terminal(
                InputStream.nullInputStream(),
                out,
                new PrintStream(err, true, UTF_8),
                () -> false,
                Map.of(),
                new StopRequest());
        String[] fixed = {
            "storage",
            "adopt",
            "--data-dir",
            dataDir.toString(),
            "--set=shards=1",
            "--set=cloud_storage_url=file://" + directory.resolve("store")
        };
        int exitCode = WeirCommand.run(
                terminal, Stream.concat(Stream.of(fixed), Stream.of(options)).toArray(String[]::new));
        return new Program.Result(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    }

    private void awaitPlan(String pattern) {
        await().atMost(Clusters.PATIENCE)
                .untilAsserted(() -> assertThat(
                                adopt(directory.resolve("unused"), "--dry-run").out())
                        .containsPattern(pattern));
    }

    /** Each hundred fill a segment. */
    private static void write(Clients clients, TopicPartition partition, int from, int to) throws Exception {
        for (int first = from; first < to; first += 100) {
            Topics.write(clients, partition, "none", Topics.numbers(first, first + 100));
        }
    }

    private static KafkaProducer<byte[], byte[]> begin(Clients clients, String value) throws Exception {
        var producer = clients.producer(Map.of("transactional.id", value));
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(LEDGER.topic(), value.getBytes(UTF_8)))
                .get();
        return producer;
    }

    private Map<Path, Long> filesOf(String cluster) throws IOException {
        return FileDamage.filesIn(directory.resolve("store").resolve(cluster), "").stream()
                .collect(Collectors.toMap(file -> file, file -> file.toFile().lastModified()));
    }

    private static String clusterIdOf(Clients clients) throws Exception {
        try (Admin admin = clients.admin()) {
            return admin.describeCluster().clusterId().get();
        }
    }

    @Test
    void aLoneNodeTakesOffsetsSettingsAndTransactionsAndLeavesTheOldObjectsAlone() throws Exception {
        long startedMillis = System.currentTimeMillis();
        String lost;
        try (Weir old = tiered(Weir.builder().dataDir(directory.resolve("old")))
                .set("shards", "2")
                .set("log_retention_ms", "-1")
                .start()) {
            Clients clients = new Clients(old.bootstrapServers());
            CliFixture cli = new CliFixture(old.bootstrapServers(), "", false);
            lost = clusterIdOf(clients);
            clients.createTopic("history", 3, TIERED);
            clients.createTopic("ledger", 1, TIERED);
            clients.createTopic("untiered", 1, Map.of());
            write(clients, clients.createTopic("deleted", 1, TIERED).get(0), 0, 200);
            write(clients, HISTORY, 0, 500);
            awaitPlan("deleted +0 +0 +100");
            cli.out("topic delete deleted");
            cli.out("topic trim history --offset 150 --partitions 1 --yes");
            cli.out("topic alter history -c max.message.bytes=54321");

            try (var early = begin(clients, "aborted early")) {
                early.abortTransaction();
            }
            var open = begin(clients, "open");
            try (var committed = begin(clients, "committed late");
                    var aborted = begin(clients, "aborted late")) {
                write(clients, LEDGER, 5, 205);
                committed.commitTransaction();
                aborted.abortTransaction();
            }
            open.close(Duration.ZERO);
            awaitPlan("history +1 +150 +400 .*\n.*\nledger +0 +0 +\\d{3} +\\d+ +2");
            await().atMost(Clusters.PATIENCE)
                    .until(() -> !adopt(directory.resolve("unused"), "--dry-run")
                            .out()
                            .contains("deleted"));
        }
        assertThat(directory.resolve("unused")).doesNotExist();
        Map<Path, Long> before = filesOf(lost);
        Path data = directory.resolve("new");
        assertThat(adopt(data, "--topic", "untiered").err()).contains("has described no topic [untiered]");
        assertThat(adopt(data, "--cluster", "other").err()).contains(lost + " has topics such as history, ledger");
        adopt(data).orThrow();
        assertThat(adopt(data).err()).contains("has been used");
        WeirProcess.fromClassPath()
                .with("storage", "verify", "--data-dir", data.toString())
                .run()
                .orThrow();

        try (Weir adopted = lone("new");
                Admin admin = new Clients(adopted.bootstrapServers()).admin()) {
            Clients clients = new Clients(adopted.bootstrapServers());
            assertThat(admin.listTopics().names().get()).containsExactlyInAnyOrder("history", "ledger");
            assertThat(Clusters.describe(clients, "history")).hasSize(3);
            var resource = new ConfigResource(ConfigResource.Type.TOPIC, "history");
            Config settings =
                    admin.describeConfigs(List.of(resource)).all().get().get(resource);
            assertThat(settings.get("max.message.bytes").value()).isEqualTo("54321");
            assertThat(settings.get("retention.ms").value())
                    .as("the old node's default")
                    .isEqualTo("-1");

            write(clients, HISTORY, 400, 600);
            try (var consumer = clients.consumer(Map.of())) {
                consumer.assign(List.of(HISTORY));
                var records = Topics.take(consumer, 450);
                assertThat(records).map(Topics::value).isEqualTo(Topics.numbers(150, 600));
                assertThat(records)
                        .map(record -> Long.toString(record.offset()))
                        .isEqualTo(Topics.numbers(150, 600));
                assertThat(records.get(250).leaderEpoch().orElseThrow())
                        .isGreaterThan(records.get(249).leaderEpoch().orElseThrow());
            }
            try (var producer = begin(clients, "new")) {
                producer.commitTransaction();
            }
            assertThat(admin.describeTransactions(List.of("new"))
                            .description("new")
                            .get()
                            .producerId())
                    .as("above the ids of any cluster that was adopted earlier")
                    .isGreaterThan(startedMillis * 1000);
            try (var consumer = clients.consumer(Map.of("isolation.level", "read_committed"))) {
                consumer.assign(List.of(LEDGER));
                List<String> values = new ArrayList<>();
                await().atMost(Clusters.PATIENCE).pollInSameThread().until(() -> {
                    consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(Topics.value(record)));
                    return values.contains("new");
                });
                assertThat(values)
                        .containsAll(Topics.numbers(5, 105))
                        .filteredOn(value -> !value.matches("\\d+"))
                        .containsExactly("committed late", "new");
            }
            assertThat(Clusters.readAll(clients, LEDGER)).contains("aborted early", "open", "aborted late");

            admin.deleteTopics(List.of("history", "ledger")).all().get();
            String own = clusterIdOf(clients);
            await().atMost(Clusters.PATIENCE)
                    .until(() -> filesOf(own).keySet().stream()
                            .allMatch(file -> file.getParent().endsWith("owner")));
        }
        assertThat(filesOf(lost)).isEqualTo(before);
    }

    @Test
    void aMistypedStoreIsNamedAndNotCreated() {
        assertThat(adopt(directory.resolve("new"), "--dry-run").err())
                .contains("There is no store at file://" + directory.resolve("store"));
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void anAdoptionThatFailsIsRepeatedAndItsNodeFoundsACluster() throws Exception {
        String lost;
        try (Weir old = lone("old")) {
            Clients clients = new Clients(old.bootstrapServers());
            lost = clusterIdOf(clients);
            clients.createTopic("history", 2, TIERED);
            write(clients, HISTORY, 0, 500);
            awaitPlan("history +1 +0 +400");
        }
        List<Path> objects = FileDamage.filesIn(directory.resolve("store").resolve(lost), ".segment");
        Path description =
                FileDamage.filesIn(directory.resolve("store"), ".description").get(0);
        byte[] third = Files.readAllBytes(objects.get(2));
        Path data = directory.resolve("node1");

        new FileDamage.Place(description, 20).flip(0);
        assertThat(adopt(data).err()).contains(description.getFileName().toString(), "checksum");
        new FileDamage.Place(description, 20).flip(0);
        Path ofRecords = FileDamage.filesIn(directory.resolve("store"), ".description").stream()
                .filter(file -> file.getFileName().toString().contains("-1."))
                .findFirst()
                .orElseThrow();
        Path aside = Files.move(ofRecords, directory.resolve("aside"));
        assertThat(adopt(data).err())
                .contains("history-1 has segments in the store but no description", "Nothing was adopted");
        Files.move(aside, ofRecords);
        Files.delete(objects.get(2));
        assertThat(adopt(data).err()).contains(objects.get(2) + " is missing");
        Files.write(objects.get(2), Arrays.copyOf(third, 10));
        assertThat(adopt(data).err()).contains("is damaged", "Run the command again");
        assertThat(data.resolve("lanes")).doesNotExist();
        Files.write(objects.get(2), third);
        Files.delete(objects.get(0));
        assertThat(adopt(data).err())
                .contains("The first 1 segments of history-1 are no longer in the store", "Nothing was adopted");
        assertThat(adopt(data, "--accept-loss").err()).contains("Adopted");

        try (Nodes nodes = Nodes.started(directory, 3, (id, node) -> tiered(node))) {
            nodes.awaitHealthy();
            write(nodes.clients(), HISTORY, 400, 600);
            nodes.stop(1);
            assertThat(Clusters.readAll(nodes.clients(), HISTORY)).isEqualTo(Topics.numbers(100, 600));
            String founded = clusterIdOf(nodes.clients());
            await().atMost(Clusters.PATIENCE)
                    .untilAsserted(() -> assertThat(adopt(data, "--dry-run", "--cluster=" + founded)
                                    .out())
                            .containsPattern("history +1 +100 +500"));
            assertThat(adopt(data, "--dry-run").err())
                    .contains("--cluster", lost, founded, " bytes, the newest from 20");
        }
    }
}
