package dev.weir.broker.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.broker.testing.TestBroker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ConfigEntry.ConfigSource;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeClusterResult;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.UnknownTopicIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Topics, settings and the cluster as the stock Java admin client sees them. */
class AdminClientTest {
    private static TestBroker broker;
    private static Admin admin;

    @BeforeAll
    static void start(@TempDir Path directory) {
        broker = TestBroker.start(directory, "log_retention_ms=5000000", "default_topic_partitions=3", "rack=east");
        admin = broker.admin();
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void aTopicKeepsItsIdPartitionsAndSettingsAcrossARestart() throws Exception {
        var created = admin.createTopics(
                List.of(withDefaultShape("kept").configs(Map.of("cleanup.policy", "compact, delete"))));
        assertThat(created.numPartitions("kept").get()).isEqualTo(3);
        assertThat(created.config("kept").get().get("cleanup.policy").source())
                .isEqualTo(ConfigSource.DYNAMIC_TOPIC_CONFIG);
        admin.createPartitions(Map.of("kept", NewPartitions.increaseTo(5)))
                .all()
                .get();
        broker.restart();

        TopicDescription topic = describe("kept");
        assertThat(topic.topicId()).isEqualTo(created.topicId("kept").get());
        assertThat(topic.partitions())
                .hasSize(5)
                .allMatch(partition -> partition.isr().equals(List.of(partition.leader())));
        assertThat(topic.authorizedOperations()).contains(AclOperation.READ, AclOperation.WRITE, AclOperation.DELETE);
        assertThat(config(ConfigResource.Type.TOPIC, "kept")
                        .get("cleanup.policy")
                        .value())
                .isEqualTo("compact,delete");
    }

    @Test
    void aTopicCreatedAgainIsEmptyAndHasANewId() throws Exception {
        Uuid first = admin.createTopics(List.of(withDefaultShape("again")))
                .topicId("again")
                .get();
        assertThat(produce("again")).isZero();
        admin.deleteTopics(TopicCollection.ofTopicIds(List.of(first))).all().get();
        assertThatThrownBy(admin.describeTopics(TopicCollection.ofTopicIds(List.of(first)))
                        .allTopicIds()::get)
                .hasCauseInstanceOf(UnknownTopicIdException.class);

        assertThat(produce("again"))
                .as("the first offset of the auto-created topic")
                .isZero();
        assertThat(describe("again").topicId()).isNotEqualTo(first);
    }

    @Test
    void aSettingShowsWhereItsValueComesFrom() throws Exception {
        admin.createTopics(List.of(
                        withDefaultShape("tuned").configs(Map.of("retention.ms", "9000000")),
                        withDefaultShape("plain")))
                .all()
                .get();

        ConfigEntry tuned = config(ConfigResource.Type.TOPIC, "tuned").get("retention.ms");
        assertThat(tuned.type()).isEqualTo(ConfigEntry.ConfigType.LONG);
        assertThat(tuned.documentation()).startsWith("How long records are kept");
        assertThat(tuned.synonyms())
                .map(synonym -> synonym.name() + "=" + synonym.value() + " " + synonym.source())
                .containsExactly(
                        "retention.ms=9000000 DYNAMIC_TOPIC_CONFIG",
                        "log.retention.ms=5000000 STATIC_BROKER_CONFIG",
                        "log.retention.ms=604800000 DEFAULT_CONFIG");
        Config plain = config(ConfigResource.Type.TOPIC, "plain");
        assertThat(plain.entries())
                .filteredOn(entry -> !entry.isDefault())
                .map(ConfigEntry::name)
                .containsExactly("retention.ms");
        assertThat(plain.get("retention.ms").value()).isEqualTo("5000000");
        assertThatThrownBy(() -> config(ConfigResource.Type.TOPIC, "missing"))
                .hasCauseInstanceOf(UnknownTopicOrPartitionException.class);
    }

    @Test
    void theBrokerDescribesItselfInKafkasWordsAndItsOwn() throws Exception {
        DescribeClusterResult cluster =
                admin.describeCluster(new DescribeClusterOptions().includeAuthorizedOperations(true));
        Node node = cluster.controller().get();
        assertThat(cluster.nodes().get()).containsExactly(node);
        assertThat(node.rack()).isEqualTo("east");
        assertThat(cluster.clusterId().get()).isNotBlank();
        assertThat(cluster.authorizedOperations().get()).contains(AclOperation.CREATE);

        assertThat(config(ConfigResource.Type.BROKER, node.idString()).entries())
                .map(entry -> entry.name() + "=" + entry.value())
                .contains(
                        "num.partitions=3",
                        "default_topic_partitions=3",
                        "default.replication.factor=1",
                        "auto.create.topics.enable=true",
                        "delete.topic.enable=true",
                        "log.retention.ms=5000000",
                        "message.max.bytes=1048588",
                        "offsets.retention.minutes=10080",
                        "advertised.listeners=PLAINTEXT://" + broker.bootstrapServers());
        assertThat(config(ConfigResource.Type.BROKER, "").entries()).isEmpty();
    }

    @Test
    void aRefusalReachesTheUserWithItsCause() {
        NewTopic topic = withDefaultShape("zipped").configs(Map.of("remote.storage.enable", "true"));
        assertThatThrownBy(admin.createTopics(List.of(topic)).all()::get)
                .cause()
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageStartingWith("remote.storage.enable needs the node setting");
    }

    @Test
    void fiveThousandTopicsComeAndGoInOneRequestEach() throws Exception {
        List<String> names =
                IntStream.range(0, 5_000).mapToObj(i -> "many-" + i).toList();
        admin.createTopics(names.stream()
                        .map(name -> new NewTopic(name, 2, (short) 1))
                        .toList())
                .all()
                .get();
        assertThat(admin.listTopics().names().get())
                .filteredOn(name -> name.startsWith("many-"))
                .hasSameSizeAs(names);
        assertThat(produce("many-4999")).isZero();

        admin.deleteTopics(names).all().get();
        assertThat(admin.listTopics().names().get()).noneMatch(name -> name.startsWith("many-"));
    }

    private static NewTopic withDefaultShape(String name) {
        return new NewTopic(name, Optional.empty(), Optional.empty());
    }

    private static long produce(String topic) throws Exception {
        try (var producer = broker.producer()) {
            return producer.send(new ProducerRecord<>(topic, 0, "key", "value"))
                    .get()
                    .offset();
        }
    }

    private static TopicDescription describe(String name) throws Exception {
        var options = new DescribeTopicsOptions().includeAuthorizedOperations(true);
        return admin.describeTopics(List.of(name), options)
                .allTopicNames()
                .get()
                .get(name);
    }

    private static Config config(ConfigResource.Type type, String name) throws Exception {
        ConfigResource resource = new ConfigResource(type, name);
        var options = new DescribeConfigsOptions().includeSynonyms(true).includeDocumentation(true);
        return admin.describeConfigs(List.of(resource), options)
                .values()
                .get(resource)
                .get();
    }
}
