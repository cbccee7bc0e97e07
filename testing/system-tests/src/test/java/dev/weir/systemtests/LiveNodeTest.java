package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.embedded.Weir;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import dev.weir.harness.FileDamage;
import dev.weir.harness.WeirProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator sees of a lone node, and changes while it runs. */
class LiveNodeTest {
    @TempDir
    Path directory;

    @Test
    void theLogFollowsItsSettingsAlsoAfterAKill() throws Exception {
        try (BrokerProcess node = WeirProcess.serve(WeirProcess.fromClassPath(), directory, "--set=log_level=warn")) {
            node.start();
            CliFixture cli = new CliFixture(node);
            assertThat(provoke(node)).isEmpty();

            assertThat(cli.out("cluster config set log_level=info"))
                    .containsPattern("log_level +info +cluster +true +1");
            assertThat(provoke(node)).contains("Closing the connection").doesNotStartWith("{");

            cli.out("cluster config set log_format=json --node 1");
            node.kill();
            node.start();
            assertThat(provoke(node)).startsWith("{").contains("Closing the connection");

            cli.out("cluster config set log_levels=dev.weir.broker.net=error");
            assertThat(provoke(node)).isEmpty();
            cli.out("cluster config unset log_levels");
            assertThat(provoke(node)).contains("Closing the connection");

            assertThat(cli.out("cluster config list --format json")).isEqualToIgnoringWhitespace("""
                            [{"key":"log_level","value":"info","source":"cluster","dynamic":true,"nodes":[1]},
                             {"key":"log_format","value":"json","source":"node","dynamic":true,"nodes":[1]}]""");
            assertThat(cli.out("cluster config unset log_level")).containsPattern("log_level +warn +start");
            assertThat(cli.out("cluster config get num.partitions"))
                    .containsPattern("default_topic_partitions +1 +default");
            assertThat(cli.run("cluster config set shards=3").err())
                    .contains("shards cannot be changed while the node runs");
            assertThat(cli.run("cluster config unset log_levle").err()).contains("did you mean 'log_level'?");
            assertThat(cli.run("cluster config set log_level=info --node 7").err())
                    .contains("Node 7 is not among the running nodes [1]");
        }
    }

    /** Returns the line that a malformed request adds to the log, which is written before the connection is closed. */
    private static String provoke(BrokerProcess node) throws IOException {
        String port;
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), Utils.getPort(node.bootstrapServers()))) {
            port = ":" + socket.getLocalPort() + ":";
            socket.setSoTimeout((int) Topics.PATIENCE.toMillis());
            socket.getOutputStream().write(new byte[Integer.BYTES]);
            assertThat(socket.getInputStream().read()).isNegative();
        }
        return node.log().lines().filter(line -> line.contains(port)).collect(Collectors.joining());
    }

    @Test
    void seriesOfPartitionsGoAndOrphansAreSweptSooner() throws Exception {
        Path store = Files.createDirectory(directory.resolve("store"));
        try (Weir weir = Weir.builder()
                .http("127.0.0.1:0")
                .set("cloud_storage_url", "file://" + store)
                .set("log_retention_check_interval_ms", "20")
                .start()) {
            Clients clients = new Clients(weir.bootstrapServers());
            CliFixture cli = new CliFixture(weir.bootstrapServers(), "", false);
            TopicPartition partition = clients.createTopic(
                            "t", 1, Map.of("remote.storage.enable", "true", "segment.bytes", "1024"))
                    .get(0);
            Topics.write(clients, partition, "none", List.of("x".repeat(1000)));
            Topics.write(clients, partition, "none", List.of("x".repeat(1000)));
            Path uploaded = await().atMost(Topics.PATIENCE)
                    .until(() -> FileDamage.filesIn(store, ".1.segment"), files -> !files.isEmpty())
                    .get(0);
            Path orphan = Files.copy(uploaded, uploaded.resolveSibling("orphan.1.segment"));
            assertThat(Scrape.of(weir.httpUrl()).text()).contains("partition=");

            cli.out("cluster config set metrics_per_partition=false cloud_storage_orphan_age_ms=1000");

            assertThat(Scrape.of(weir.httpUrl()).text()).doesNotContain("partition=");
            await().atMost(Topics.PATIENCE).until(() -> !Files.exists(orphan));
            assertThat(uploaded).exists();
        }
    }

    @Test
    void aLaneThatIsOfflineShowsInTheMetrics() throws Exception {
        Weir.Builder builder =
                Weir.builder().dataDir(directory).http("127.0.0.1:0").set("shards", "2");
        try (Weir weir = builder.start()) {
            Clients clients = new Clients(weir.bootstrapServers());
            Topics.write(clients, clients.createTopic("t", 2, Map.of()).get(0), "none", List.of("precious"));
            assertThat(Scrape.of(weir.httpUrl()).sum("weir_cluster_partitions_without_leader", "topic=t"))
                    .isZero();
        }
        Files.delete(FileDamage.find(directory, ".journal", "precious").file());

        try (Weir weir = builder.start()) {
            Scrape scrape = Scrape.of(weir.httpUrl());
            assertThat(scrape.sum("weir_cluster_partitions_without_leader", "topic=t"))
                    .isEqualTo(1);
            assertThat(scrape.sum("weir_cluster_lanes_without_leader", "role=data"))
                    .isEqualTo(1);
            assertThat(scrape.sum("weir_cluster_lanes_without_leader", "role=coordinator"))
                    .isZero();
            assertThat(scrape.sum("weir_storage_stopped_lanes")).isEqualTo(1);
            assertThat(scrape.sum("weir_storage_damage_found_total", "kind=replica"))
                    .isEqualTo(1);
            assertThat(scrape.sum("weir_node_partitions_led")).isEqualTo(1);
            assertThat(scrape.sum("weir_node_ready"))
                    .as("the other partition is served")
                    .isEqualTo(1);
        }
    }

    @Test
    void aFamilyOfManyTopicsIsWrittenWholeAndInOnePlace() throws Exception {
        try (Weir weir = Weir.builder().http("127.0.0.1:0").start();
                Admin admin = new Clients(weir.bootstrapServers()).admin()) {
            admin.createTopics(IntStream.range(0, 1200)
                            .mapToObj(i -> new NewTopic("t" + i, 1, (short) 1))
                            .toList())
                    .all()
                    .get();

            Scrape scrape = Scrape.of(weir.httpUrl());

            assertThat(scrape.values("weir_topic_sent_bytes_total")).hasSize(1200);
            assertThat(scrape.values("weir_cluster_partitions_without_leader"))
                    .hasSize(1200)
                    .containsOnly(0.0);
            assertThat(scrape.text().lines().filter(line -> line.startsWith("# TYPE")))
                    .doesNotHaveDuplicates();
        }
    }
}
