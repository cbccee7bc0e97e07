package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.embedded.Weir;
import dev.weir.harness.Clients;
import dev.weir.harness.HttpCalls;
import dev.weir.harness.TlsIdentity;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console shows and does only what its caller may. */
class ConsoleAccessTest {
    private static final String PASSWORD = "a\"b\\c;";

    private static AclBinding acl(
            AclPermissionType verdict, AclOperation operation, ResourceType type, String name, String host) {
        return new AclBinding(
                new ResourcePattern(type, name, PatternType.LITERAL),
                new AccessControlEntry("User:ann", host, operation, verdict));
    }

    @Test
    void aUserOfASecuredNodeIsHeldToTheirAcls(@TempDir Path keys) throws Exception {
        TlsIdentity identity = TlsIdentity.create(keys, "node");
        try (Weir weir = Weir.builder()
                .http("127.0.0.1:0")
                .set("shards", "1")
                .set("enable_sasl", "true")
                .set("bootstrap_user", "root:secret")
                .set("tls_cert_file", identity.certificate().toString())
                .set("tls_key_file", identity.key().toString())
                .set("plaintext_listeners", "http")
                .start()) {
            var root = new ConsoleClient(weir.httpUrl(), "root:secret");
            var ann = new ConsoleClient(weir.httpUrl(), "ann:" + PASSWORD);
            for (String topic : List.of("open", "listed", "hidden")) {
                root.post("create-topic", Map.of("name", topic));
                root.post("produce", Map.of("topic", topic, "value", "in " + topic));
            }
            try (Admin admin = identity.trustedAt(weir.bootstrapServers())
                    .as("root", "secret", "PLAIN")
                    .admin()) {
                addAnn(admin);
                admin.createAcls(List.of(
                                acl(AclPermissionType.ALLOW, AclOperation.READ, ResourceType.TOPIC, "open", "*"),
                                acl(AclPermissionType.ALLOW, AclOperation.DESCRIBE, ResourceType.TOPIC, "listed", "*"),
                                acl(AclPermissionType.ALLOW, AclOperation.DESCRIBE, ResourceType.GROUP, "g", "*")))
                        .all()
                        .get();
                var start = new OffsetAndMetadata(0);
                admin.alterConsumerGroupOffsets(
                                "g",
                                Map.of(new TopicPartition("open", 0), start, new TopicPartition("hidden", 0), start))
                        .all()
                        .get();
                admin.alterConsumerGroupOffsets("other", Map.of(new TopicPartition("open", 0), start))
                        .all()
                        .get();
            }

            assertThat(HttpCalls.get(weir.httpUrl() + "/api/topics").headers().allValues("WWW-Authenticate"))
                    .as("this makes a browser ask")
                    .containsExactly("Basic realm=\"Weir\", charset=\"UTF-8\"");
            assertThat(ann.get("topics").findValuesAsText("topic")).containsExactly("listed", "open");
            assertThat(ann.get("records?topic=open").findValuesAsText("text")).containsExactly("in open");
            for (String path : List.of("groups", "group?name=g", "topic?name=open")) {
                assertThat(ann.get(path).toString())
                        .contains("\"group\":\"g\"", "\"problems\":[]")
                        .doesNotContain("hidden", "other", "retention.ms");
            }
            for (String path : List.of(
                    "records?topic=listed",
                    "topic?name=hidden",
                    "topic?name=absent",
                    "group?name=other",
                    "cluster",
                    "pipelines")) {
                assertThat(ann.refusal(path)).as(path).startsWith("403");
            }
            assertThat(ann.refusal("produce", Map.of("topic", "open")))
                    .isEqualTo("403 This needs the right to write topic 'open'");
            assertThat(ann.refusal("create-topic", Map.of("name", "mine"))).startsWith("403");
            assertThat(ann.refusal("plan-move", Map.of("group", "g", "to", "end")))
                    .startsWith("403");
            assertThat(ann.refusal("plan-delete", Map.of("topic", "open", "before", "end")))
                    .startsWith("403");
            JsonNode plan = root.post("plan-delete", Map.of("topic", "open", "before", "end"));
            assertThat(ann.refusal("confirm", Map.of("plan", plan.get("plan")))).startsWith("410");
            assertThat(ann.get("topic?name=open").at("/why_not/edit_settings").asText())
                    .isEqualTo("This needs the right to alter_configs topic 'open'");
            assertThat(ann.get("topics").at("/may/create").asText()).isEqualTo("false");
            assertThat(ann.get("group?name=g").get("may").toString()).isEqualTo("{\"move\":false,\"delete\":false}");
            assertThat(ann.refusal("search?topic=listed&text=in")).startsWith("403");
            assertThat(ann.refusal("plan-delete-topic", Map.of("topic", "open")))
                    .startsWith("403");
            assertThat(ann.refusal("plan-delete-group", Map.of("group", "g"))).startsWith("403");
            assertThat(ann.refusal("plan-settings", Map.of("topic", "open", "unset", "retention.ms")))
                    .startsWith("403");
            assertThat(new ConsoleClient(weir.httpUrl(), "ann:wrong").refusal("records?topic=open"))
                    .startsWith("401");
        }
    }

    @Test
    void theTextOfAPipelinesErrorAndPausingItNeedTheRightToAlterTheCluster(@TempDir Path pipelines) throws Exception {
        Files.writeString(pipelines.resolve("stuck.yaml"), """
                input: {generate: {count: 1, mapping: root = "confidential"}}
                output: {reject: 'no ${! content() }'}
                shutdown_timeout: 1ms""");
        Files.writeString(pipelines.resolve("typo.yaml"), "input: {confidential: {}}\noutput: {drop: {}}");
        try (Weir weir = Weir.builder()
                        .http("127.0.0.1:0")
                        .pipelines(pipelines)
                        .set("shards", "1")
                        .set("enable_sasl", "true")
                        .set("bootstrap_user", "root:secret")
                        .start();
                Admin admin = new Clients(weir.bootstrapServers())
                        .as("root", "secret", "PLAIN")
                        .admin()) {
            var ann = new ConsoleClient(weir.httpUrl(), "ann:" + PASSWORD);
            addAnn(admin);
            allowAnnOnTheCluster(admin, AclOperation.DESCRIBE);

            await().atMost(Topics.PATIENCE).untilAsserted(() -> {
                JsonNode answer = ann.get("pipelines");
                assertThat(answer.findValuesAsText("component")).containsExactly("root.output", "config");
                assertThat(answer.findValue("waiting_for").toString()).contains("a retry after");
            });
            assertThat(ann.get("pipelines").toString()).doesNotContain("confidential");
            assertThat(ann.refusal("pause-pipeline", Map.of("name", "stuck"))).startsWith("403");

            allowAnnOnTheCluster(admin, AclOperation.ALTER);
            assertThat(ann.post("pause-pipeline", Map.of("name", "stuck"))
                            .get("paused")
                            .asBoolean())
                    .isTrue();
            assertThat(ann.refusal("pause-pipeline", Map.of("name", "typo"))).startsWith("404");
            assertThat(ann.get("pipelines").findValuesAsText("message"))
                    .hasSize(2)
                    .allMatch(message -> message.contains("confidential"));
        }
    }

    @Test
    void aPreviewTellsOfHiddenGroupsWithoutNamingThemAndRefusesWhatCannotBeDone() throws Exception {
        try (Weir weir = Weir.builder()
                        .http("127.0.0.1:0")
                        .set("shards", "1")
                        .set("enable_sasl", "true")
                        .set("bootstrap_user", "root:secret")
                        .start();
                Admin admin = new Clients(weir.bootstrapServers())
                        .as("root", "secret", "PLAIN")
                        .admin()) {
            var root = new ConsoleClient(weir.httpUrl(), "root:secret");
            root.post("create-topic", Map.of("name", "orders"));
            root.post("create-topic", Map.of("name", "listed"));
            root.post("create-topic", Map.of("name", "table", "settings", Map.of("cleanup.policy", "compact")));
            root.post("produce", Map.of("topic", "orders"));
            root.post("produce", Map.of("topic", "orders"));
            admin.alterConsumerGroupOffsets(
                            "payroll", Map.of(new TopicPartition("orders", 0), new OffsetAndMetadata(1)))
                    .all()
                    .get();
            addAnn(admin);
            admin.createAcls(List.of(
                            acl(AclPermissionType.ALLOW, AclOperation.DELETE, ResourceType.TOPIC, "orders", "*"),
                            acl(AclPermissionType.ALLOW, AclOperation.DELETE, ResourceType.TOPIC, "table", "*"),
                            acl(AclPermissionType.ALLOW, AclOperation.DESCRIBE, ResourceType.TOPIC, "listed", "*"),
                            acl(AclPermissionType.ALLOW, AclOperation.CREATE, ResourceType.TOPIC, "hers", "*")))
                    .all()
                    .get();
            var ann = new ConsoleClient(weir.httpUrl(), "ann:" + PASSWORD);
            var cli = new CliFixture(weir.bootstrapServers(), "", false);
            String asAnn = " --dry-run --user ann --sasl-mechanism PLAIN --password " + PASSWORD;

            assertThat(ann.post("plan-delete", Map.of("topic", "orders", "before", 1))
                            .get("warnings"))
                    .isEmpty();
            assertThat(List.of(
                            ann.post("plan-delete", Map.of("topic", "orders", "before", 2))
                                    .toString(),
                            ann.post("plan-delete-topic", Map.of("topic", "orders"))
                                    .toString(),
                            cli.run("topic trim orders --all" + asAnn).err()))
                    .allSatisfy(preview -> assertThat(preview)
                            .contains("Groups that you may not see have yet to read")
                            .doesNotContain("payroll"));
            assertThat(cli.failure("topic trim table --all" + asAnn)).contains("only compacted");
            assertThat(cli.failure("topic trim listed --all" + asAnn))
                    .contains("needs the right to delete topic 'listed'");
            assertThat(cli.failure("topic trim unseen --all" + asAnn))
                    .contains("needs the right to describe topic 'unseen'");
            assertThat(cli.failure("group seek payroll --to end" + asAnn))
                    .contains("needs the right to describe group 'payroll'");
            assertThat(ann.get("topics").at("/may/create").asBoolean()).isTrue();
        }
    }

    private static void addAnn(Admin admin) throws Exception {
        var credential = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
        admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion("ann", credential, PASSWORD)))
                .all()
                .get();
    }

    private static void allowAnnOnTheCluster(Admin admin, AclOperation operation) throws Exception {
        admin.createAcls(List.of(acl(AclPermissionType.ALLOW, operation, ResourceType.CLUSTER, "kafka-cluster", "*")))
                .all()
                .get();
    }

    @Test
    void aPortWithoutLoginDoesNotLendTheNodesCertificate(@TempDir Path keys) throws Exception {
        TlsIdentity identity = TlsIdentity.create(keys, "node");
        String certificate = identity.certificate().toString();
        try (Weir weir = Weir.builder()
                .http("127.0.0.1:0")
                .set("shards", "1")
                .set("tls_cert_file", certificate)
                .set("tls_key_file", identity.key().toString())
                .set("tls_client_ca_file", certificate)
                .set("acl_default", "allow")
                .set("plaintext_listeners", "http")
                .start()) {
            var console = new ConsoleClient(weir.httpUrl());
            assertThat(console.get("cluster").findValuesAsText("state")).containsExactly("up");
            assertThat(console.refusal("records?topic=t")).startsWith("403").contains("console_access=read");
        }
    }

    @Test
    void anExporterChangesNothingUnlessAskedAndKeepsToItsTopic() throws Exception {
        try (Weir weir = Weir.builder().set("shards", "1").start();
                var exporter = new CliFixture(weir.bootstrapServers(), "", false)
                        .start("lag --http 127.0.0.1:0 --topic mine")) {
            Clients clients = new Clients(weir.bootstrapServers());
            Topics.write(clients, clients.createTopic("mine", 1, Map.of()).get(0), "none", List.of("one"));
            clients.createTopic("other", 1, Map.of());
            var console = new ConsoleClient(exporter.awaitErr("http://\\S+"));
            assertThat(console.get("records?topic=mine").findValuesAsText("text"))
                    .containsExactly("one");
            assertThat(console.refusal("records?topic=other")).startsWith("403");
            assertThat(console.refusal("produce", Map.of("topic", "mine")))
                    .startsWith("403")
                    .contains("--console-access write");
        }
    }
}
