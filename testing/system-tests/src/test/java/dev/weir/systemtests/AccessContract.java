package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.Clients;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.ClusterAuthorizationException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.quota.ClientQuotaFilter;
import org.apache.kafka.common.quota.ClientQuotaFilterComponent;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Logins, ACLs and quotas as the stock Java client and {@code weir} see them. The superuser is "admin". */
abstract class AccessContract extends SharedBroker {
    static final String PASSWORD = "pa$$word";
    private static final Map<String, String> BRIEF = Map.of("max.block.ms", "20000");

    /** Where SASL is required. */
    abstract String securedAddress();

    private Clients as(String user) {
        return new Clients(securedAddress()).as(user, PASSWORD, "SCRAM-SHA-256");
    }

    private CliFixture cli() {
        return new CliFixture(securedAddress(), "", false);
    }

    private String asAdmin(String command) {
        return cli().piping(PASSWORD + "\n")
                .out("%s --user admin --password %s --sasl-mechanism plain", command, PASSWORD);
    }

    /** Apache Kafka answers a change a little before it is in force. */
    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Topics.PATIENCE)
                .pollDelay(Duration.ZERO)
                .ignoreExceptions()
                .untilAsserted(assertion);
    }

    private static Set<String> topicsSeenBy(Clients clients) throws Exception {
        try (Admin admin = clients.admin()) {
            return admin.listTopics().names().get();
        }
    }

    @BeforeAll
    void createUsers() {
        asAdmin("user create ada");
        eventually(() -> topicsSeenBy(new Clients(securedAddress()).as("ada", PASSWORD, "SCRAM-SHA-512")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"SCRAM-SHA-256", "SCRAM-SHA-512", "PLAIN"})
    void eachMechanismTakesTheRightPasswordAlone(String mechanism) throws Exception {
        Clients clients = new Clients(securedAddress());

        assertThat(topicsSeenBy(clients.as("ada", PASSWORD, mechanism))).isEmpty();
        assertThatThrownBy(() -> topicsSeenBy(clients.as("ada", "wrong", mechanism)))
                .hasCauseInstanceOf(SaslAuthenticationException.class);
        assertThatThrownBy(() -> topicsSeenBy(clients.as("nobody", PASSWORD, mechanism)))
                .hasCauseInstanceOf(SaslAuthenticationException.class);
    }

    @Test
    void aUserGainsEachRightAsItIsGranted() throws Exception {
        String topic = uniqueName();
        TopicPartition partition = new TopicPartition(topic, 0);
        asAdmin("topic create " + topic);
        asAdmin("user create bob");
        Callable<Long> write = () -> {
            try (var producer = as("bob").producer(BRIEF)) {
                return producer.send(new ProducerRecord<>(topic, "v".getBytes(UTF_8)))
                        .get()
                        .offset();
            }
        };
        eventually(() -> assertThatThrownBy(write::call).hasRootCauseInstanceOf(TopicAuthorizationException.class));

        asAdmin("acl create --allow bob -o write --prefixed --topic " + topic.substring(0, 20));
        eventually(write::call);
        assertThat(topicsSeenBy(as("bob"))).containsOnly(topic);
        assertThatThrownBy(() -> readInGroup(topic)).isInstanceOf(GroupAuthorizationException.class);

        asAdmin("acl create --allow bob -o read --group " + topic);
        eventually(() -> assertThatThrownBy(() -> readInGroup(topic)).isInstanceOf(TopicAuthorizationException.class));

        asAdmin("acl create --allow bob -o read --topic " + topic);
        eventually(() -> assertThat(readInGroup(topic)).isPositive());
        assertThat(cli().out("lag --sample 0 --user bob --password %s", PASSWORD))
                .contains(topic);
        assertThat(cli().run("lag --sample 0 --user ada --password %s", PASSWORD)
                        .out())
                .doesNotContain(topic);

        try (Admin bob = as("bob").admin();
                var transactional = as("bob").producer(Map.of("transactional.id", topic))) {
            Callable<Void> trim = () -> bob.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(1)))
                    .all()
                    .get();
            assertThatThrownBy(trim::call).hasCauseInstanceOf(TopicAuthorizationException.class);
            assertThatThrownBy(transactional::initTransactions)
                    .isInstanceOf(TransactionalIdAuthorizationException.class);
            assertThatThrownBy(() ->
                            bob.describeAcls(AclBindingFilter.ANY).values().get())
                    .hasCauseInstanceOf(ClusterAuthorizationException.class);
            asAdmin("acl create --allow bob -o delete --topic " + topic);
            eventually(trim::call);
            assertThat(bob.describeTopics(List.of(topic), new DescribeTopicsOptions().includeAuthorizedOperations(true))
                            .allTopicNames()
                            .get()
                            .get(topic)
                            .authorizedOperations())
                    .containsOnly(AclOperation.READ, AclOperation.WRITE, AclOperation.DELETE, AclOperation.DESCRIBE);
        }

        asAdmin("acl create --deny * -o write --topic " + topic);
        eventually(() -> assertThatThrownBy(write::call).hasRootCauseInstanceOf(TopicAuthorizationException.class));
        assertThat(asAdmin("acl delete --topic " + topic)).hasLineCount(4);
        eventually(() -> assertThat(asAdmin("acl list --allow bob"))
                .hasLineCount(3)
                .containsPattern("User:bob +allow +write +topic +\\S+ +prefixed +\\*"));
    }

    @Test
    void aUserWithNoRightToWriteIsToldSo() {
        String topic = uniqueName();
        asAdmin("topic create " + topic);
        asAdmin("user create dee");
        asAdmin("acl create --allow dee -o read --topic " + topic);

        eventually(() -> assertThat(
                        cli().piping("v\n").failure("topic produce %s --user dee --password %s", topic, PASSWORD))
                .contains("may not write to any topic", "Records written: 0"));
    }

    @Test
    void producingNeedsNoRightToSeeTheTopicsSettings() {
        String topic = uniqueName();
        asAdmin("topic create " + topic);
        asAdmin("user create eve");
        asAdmin("acl create --allow eve -o write --topic " + topic);

        eventually(
                () -> assertThat(cli().piping("v\n").out("topic produce %s --user eve --password %s", topic, PASSWORD))
                        .containsPattern(topic + " +1"));
    }

    private int readInGroup(String topic) {
        try (var consumer = as("bob").consumer(Map.of("group.id", topic))) {
            consumer.subscribe(List.of(topic));
            int count = consumer.poll(Topics.PATIENCE).count();
            consumer.commitSync();
            return count;
        }
    }

    @Test
    void usersAreCreatedChangedAndDeleted(@TempDir Path directory) throws Exception {
        String awkward = "a\"b\\c;=,";
        Path file = Files.writeString(
                directory.resolve("client.properties"),
                "group.id=ignored\n"
                        + as("ada").security().entrySet().stream()
                                .map(Object::toString)
                                .collect(Collectors.joining("\n")));
        asAdmin("user create cy");
        eventually(() -> assertThat(asAdmin("user list --format json"))
                .contains("{\"user\":\"cy\",\"mechanisms\":[\"SCRAM-SHA-256\",\"SCRAM-SHA-512\"]}"));

        asAdmin("user update cy --new-password " + awkward);
        eventually(() -> cli().out("topic list --user cy --password %s", awkward));
        assertThat(cli().failure("topic list --user cy --password %s", PASSWORD))
                .contains("Authentication failed");
        asAdmin("user delete cy");
        eventually(() -> assertThat(cli().failure("topic list --user cy --password %s", awkward))
                .contains("Authentication failed"));
        assertThat(cli().failure("user list --client-config %s", file))
                .containsPattern("lacks DESCRIBE on the cluster|uthoriz");
    }

    @Test
    void aProducerOverItsQuotaIsThrottled() throws Exception {
        String topic = uniqueName();
        asAdmin("topic create " + topic);
        Clients clients = new Clients(securedAddress()).as("admin", PASSWORD, "PLAIN");
        var entity = new ClientQuotaEntity(Map.of("user", "admin", "client-id", topic));
        try (Admin admin = clients.admin();
                var producer = clients.producer(Map.of("client.id", topic))) {
            admin.alterClientQuotas(List.of(new ClientQuotaAlteration(
                            entity, List.of(new ClientQuotaAlteration.Op("producer_byte_rate", 100_000.0)))))
                    .all()
                    .get();

            eventually(() -> {
                producer.send(new ProducerRecord<>(topic, new byte[200_000])).get();
                assertThat(producer.metrics().values())
                        .anyMatch(metric -> metric.metricName().name().equals("produce-throttle-time-max")
                                && (Double) metric.metricValue() > 0);
            });
            assertThat(admin.describeClientQuotas(ClientQuotaFilter.contains(
                                    List.of(ClientQuotaFilterComponent.ofEntity("client-id", topic))))
                            .entities()
                            .get())
                    .isEqualTo(Map.of(entity, Map.of("producer_byte_rate", 100_000.0)));
        }
    }
}
