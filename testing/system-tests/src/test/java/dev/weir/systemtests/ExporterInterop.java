package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Brokers;
import dev.weir.harness.HttpCalls;
import dev.weir.harness.Ports;
import dev.weir.harness.Program;
import dev.weir.harness.TlsIdentity;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code weir lag --http} beside three nodes of Apache Kafka. One exporter may see everything. The other comes by TLS and SASL,
 * and may only describe what is named {@code mine-}. Nothing has a second replica, so a node takes its partitions and groups with it.
 */
class ExporterInterop {
    private static final int DOOMED = 3;

    @TempDir
    Path directory;

    private final List<String> secureAddresses =
            Stream.generate(() -> Ports.LOOPBACK + ":" + Ports.free()).limit(3).toList();

    private Brokers prepare(TlsIdentity identity) throws Exception {
        return ApacheKafka.prepareCluster(
                directory,
                secureAddresses.stream().map(address -> "SASL_SSL://" + address).toList(),
                "listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
                identity.asKafkaKeyStore(),
                "sasl.enabled.mechanisms=PLAIN",
                "listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_watcher=\"s3cret\";",
                "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users=User:ANONYMOUS",
                "offsets.topic.num.partitions=3",
                "min.insync.replicas=1",
                "broker.heartbeat.interval.ms=500",
                "broker.session.timeout.ms=5000");
    }

    @Test
    void whatANodeTakesWithItIsUnknownAndNeverGoneInSilence() throws Exception {
        TlsIdentity identity = TlsIdentity.create(directory, "kafka");
        try (Brokers kafka = prepare(identity)) {
            kafka.start();
            Map<Integer, String> groups = fill(kafka);
            String lost = groups.get(DOOMED);
            String kept = groups.get(1);
            var open = new CliFixture(kafka.nodes().get(0));
            var secured = new CliFixture(String.join(",", secureAddresses), "", false);
            String login =
                    "--tls-ca %s --sasl-mechanism PLAIN --user watcher --password".formatted(identity.certificate());
            assertThat(secured.failure("lag %s wrong", login)).contains("Invalid username or password");

            try (var wide = open.start("lag --http 127.0.0.1:0 --timeout 5");
                    var narrow = secured.start("lag --http 127.0.0.1:0 --timeout 5 %s s3cret", login)) {
                String wideUrl = wide.awaitErr("http://\\S+");
                String narrowUrl = narrow.awaitErr("http://\\S+");
                List<String> urls = List.of(wideUrl, narrowUrl);
                ThrowingRunnable allIsKnown = () -> {
                    for (String url : urls) {
                        assertThat(metrics(url))
                                .contains(
                                        "weir_lag_up 1.0",
                                        "weir_lag_problems 0.0",
                                        overallLag(lost, 24),
                                        overallLag(kept, 24));
                    }
                };
                eventually(allIsKnown);
                assertThat(metrics(wideUrl)).contains(overallLag("secret", 10));
                // Without Read, offsets stand in for records.
                assertThat(metrics(narrowUrl))
                        .doesNotContain("secret")
                        .contains("weir_group_overall_estimated{field=\"lag\",group=\"%s\"} 1.0".formatted(kept));

                BrokerProcess doomed = kafka.nodes().get(DOOMED - 1);
                doomed.kill();
                for (String url : urls) {
                    assertThat(metrics(url))
                            .as("before Kafka has noticed")
                            .doesNotContain(overallLag(kept, 24), overallLag(kept, 16));
                    eventually(() -> assertThat(metrics(url))
                            .contains(
                                    "weir_lag_up 1.0",
                                    "weir_group_lag{group=\"%s\",partition=\"0\",topic=\"mine-orders\"} 8.0"
                                            .formatted(kept),
                                    "weir_group_overall_status{group=\"%s\",status=\"unknown\"} 1.0".formatted(kept))
                            .doesNotContain(
                                    "weir_lag_problems 0.0",
                                    "weir_group_overall_lag{group=\"" + kept,
                                    "group=\"" + lost + "\""));
                    eventually(() -> assertThat(HttpCalls.get(url + "/api/lag").body())
                            .contains(
                                    "the partition has no leader", "Group '" + lost + "'", "its coordinator is down"));
                }
                Program.Result once = open.run("lag --sample 0 --timeout 5");
                assertThat(once.exitCode()).isEqualTo(1);
                assertThat(once.out()).contains(kept);
                assertThat(once.err()).contains("a coordinator is down");
                assertThat(secured.failure("lag --sample 0 --timeout 5 -g %s %s s3cret", lost, login))
                        .contains(lost, "its coordinator does not answer");
                assertThat(new ConsoleClient(wideUrl)
                                .get("cluster")
                                .at("/topics/rows")
                                .toString())
                        .contains("{\"topic\":\"mine-orders\",\"partitions\":3,\"offline\":1,\"under_replicated\":0}");
                assertThat(new ConsoleClient(narrowUrl)
                                .get("cluster")
                                .at("/nodes/2")
                                .toString())
                        .as("Kafka itself lists it, so it would show with none of its partitions in sight")
                        .contains("\"state\":\"down\"", secureAddresses.get(DOOMED - 1));

                doomed.start();
                eventually(allIsKnown);

                try (Admin admin = kafka.clients().admin()) {
                    admin.deleteConsumerGroups(List.of(lost)).all().get();
                }
                eventually(() -> assertThat(metrics(narrowUrl))
                        .contains("weir_lag_problems 0.0", overallLag(kept, 24))
                        .doesNotContain("\"" + lost + "\""));
            }
        }
    }

    /** Returns a group of each coordinator. Each is 8 records behind on each node. */
    private static Map<Integer, String> fill(Brokers kafka) throws Exception {
        try (Admin admin = kafka.clients().admin()) {
            admin.createTopics(List.of(
                            new NewTopic("mine-orders", Map.of(0, List.of(1), 1, List.of(2), 2, List.of(DOOMED))),
                            new NewTopic("secret", Map.of(0, List.of(1)))))
                    .all()
                    .get();
            admin.createAcls(Stream.of(ResourceType.TOPIC, ResourceType.GROUP)
                            .map(type -> new AclBinding(
                                    new ResourcePattern(type, "mine-", PatternType.PREFIXED),
                                    new AccessControlEntry(
                                            "User:watcher", "*", AclOperation.DESCRIBE, AclPermissionType.ALLOW)))
                            .toList())
                    .all()
                    .get();
            Topics.writeNumbered(kafka.clients(), "mine-orders", 3, 3, 30);
            Topics.writeNumbered(kafka.clients(), "secret", 1, 1, 10);
            admin.alterConsumerGroupOffsets("secret", Map.of(new TopicPartition("secret", 0), new OffsetAndMetadata(0)))
                    .all()
                    .get();
            // Their names hash to different partitions of the offsets topic.
            List<String> groups = List.of("mine-a", "mine-b", "mine-c");
            for (String group : groups) {
                admin.alterConsumerGroupOffsets(
                                group,
                                IntStream.range(0, 3)
                                        .boxed()
                                        .collect(Collectors.toMap(
                                                index -> new TopicPartition("mine-orders", index),
                                                index -> new OffsetAndMetadata(2))))
                        .all()
                        .get();
            }
            return admin.describeConsumerGroups(groups).all().get().values().stream()
                    .collect(Collectors.toMap(group -> group.coordinator().id(), group -> group.groupId()));
        }
    }

    private static String overallLag(String group, int records) {
        return "weir_group_overall_lag{group=\"%s\"} %d.0".formatted(group, records);
    }

    private static String metrics(String url) throws Exception {
        return HttpCalls.get(url + "/metrics").body();
    }

    private static void eventually(ThrowingRunnable check) {
        await().atMost(Topics.PATIENCE).pollInSameThread().untilAsserted(check);
    }
}
