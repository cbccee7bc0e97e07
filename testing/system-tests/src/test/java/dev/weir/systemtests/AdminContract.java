package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.clients.admin.AlterConfigsOptions;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.FeatureUpdate;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.TopicPartitionReplica;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ElectionNotNeededException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidReplicaAssignmentException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.InvalidUpdateVersionException;
import org.apache.kafka.common.errors.LogDirNotFoundException;
import org.apache.kafka.common.errors.NoReassignmentInProgressException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.quota.ClientQuotaFilter;
import org.apache.kafka.common.requests.AlterConfigsRequest;
import org.apache.kafka.common.requests.AlterConfigsResponse;
import org.apache.kafka.common.requests.FetchResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The admin calls that tools and consoles make, through the stock client. */
abstract class AdminContract extends SharedBroker {
    Admin admin;
    ConfigResource topic;
    TopicPartition partition;

    @BeforeEach
    void connect() throws Exception {
        admin = broker.clients().admin();
        partition = broker.clients()
                .createTopic(uniqueName(), 1, Map.of("retention.bytes", "5000000"))
                .get(0);
        topic = new ConfigResource(ConfigResource.Type.TOPIC, partition.topic());
    }

    @AfterEach
    void disconnect() {
        admin.close(Duration.ZERO);
    }

    static AlterConfigOp op(OpType type, String key, String value) {
        return new AlterConfigOp(new ConfigEntry(key, value), type);
    }

    KafkaFuture<Void> alter(ConfigResource resource, AlterConfigOp... changes) {
        return admin.incrementalAlterConfigs(Map.of(resource, List.of(changes))).all();
    }

    Config describe(ConfigResource resource) throws Exception {
        return admin.describeConfigs(List.of(resource)).all().get().get(resource);
    }

    void awaitOverrides(ConfigResource resource, Map<String, String> expected) {
        await().atMost(Topics.PATIENCE)
                .untilAsserted(() -> assertThat(describe(resource).entries().stream()
                                .filter(entry -> entry.source().name().startsWith("DYNAMIC_" + resource.type()))
                                .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value)))
                        .isEqualTo(expected));
    }

    static void assertRefused(KafkaFuture<?> call, Class<? extends Exception> error) {
        assertThatThrownBy(call::get).hasCauseInstanceOf(error);
    }

    private Errors replace(ConfigResource resource, Map<String, String> values) throws Exception {
        var entries = values.entrySet().stream()
                .map(entry -> new AlterConfigsRequest.ConfigEntry(entry.getKey(), entry.getValue()))
                .toList();
        var request = new AlterConfigsRequest.Builder(Map.of(resource, new AlterConfigsRequest.Config(entries)), false);
        var response = (AlterConfigsResponse) new Wire(broker.bootstrapServers()).exchange(request.build());
        return response.errors().get(resource).error();
    }

    @Test
    void settingsAreSetUnsetAppendedAndSubtracted() throws Exception {
        alter(
                        topic,
                        op(OpType.SET, "segment.ms", "9"),
                        op(OpType.APPEND, "cleanup.policy", "compact"),
                        op(OpType.DELETE, "retention.bytes", null))
                .get();
        awaitOverrides(topic, Map.of("segment.ms", "9", "cleanup.policy", "delete,compact"));

        alter(topic, op(OpType.SUBTRACT, "cleanup.policy", "delete")).get();
        awaitOverrides(topic, Map.of("segment.ms", "9", "cleanup.policy", "compact"));
        assertRefused(
                admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(0)))
                        .all(),
                PolicyViolationException.class);
    }

    @Test
    void aRefusedOrValidatedChangeChangesNothing() throws Exception {
        AlterConfigOp good = op(OpType.SET, "segment.ms", "9");
        assertRefused(alter(topic, good, op(OpType.SET, "retention.ms", "soon")), InvalidConfigurationException.class);
        assertRefused(alter(topic, good, op(OpType.SET, "retension.ms", "1")), InvalidConfigurationException.class);
        assertRefused(alter(topic, op(OpType.APPEND, "retention.ms", "1")), InvalidConfigurationException.class);
        assertRefused(alter(topic, good, op(OpType.DELETE, "segment.ms", null)), InvalidRequestException.class);
        assertRefused(alter(topic, op(OpType.SET, "segment.ms", null)), InvalidRequestException.class);
        assertRefused(
                alter(new ConfigResource(ConfigResource.Type.TOPIC, "missing"), good),
                UnknownTopicOrPartitionException.class);
        admin.incrementalAlterConfigs(Map.of(topic, List.of(good)), new AlterConfigsOptions().validateOnly(true))
                .all()
                .get();

        alter(topic, op(OpType.SET, "flush.ms", "7")).get();
        awaitOverrides(topic, Map.of("retention.bytes", "5000000", "flush.ms", "7"));
    }

    @Test
    void whatIsDescribedCanBeWrittenBackAndTheOldApiReplacesEverything() throws Exception {
        Map<String, String> described =
                describe(topic).entries().stream().collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
        assertThat(replace(topic, described)).isEqualTo(Errors.NONE);
        awaitOverrides(topic, described);

        assertThat(replace(topic, Map.of("segment.ms", "9"))).isEqualTo(Errors.NONE);
        awaitOverrides(topic, Map.of("segment.ms", "9"));
    }

    @Test
    void groupsAndBrokersHaveSettingsThatSurviveARestart() throws Exception {
        var group = new ConfigResource(ConfigResource.Type.GROUP, uniqueName());
        var node = new ConfigResource(ConfigResource.Type.BROKER, "1");
        alter(group, op(OpType.SET, "consumer.session.timeout.ms", "50000")).get();
        alter(node, op(OpType.SET, "background.threads", "9")).get();
        alter(topic, op(OpType.SET, "retention.bytes", "6000000")).get();
        assertRefused(alter(node, op(OpType.SET, "node.id", "2")), InvalidRequestException.class);
        broker.kill();
        broker.start();

        awaitOverrides(group, Map.of("consumer.session.timeout.ms", "50000"));
        awaitOverrides(node, Map.of("background.threads", "9"));
        awaitOverrides(topic, Map.of("retention.bytes", "6000000"));
        assertThat(admin.listConfigResources().all().get()).contains(group, node, topic);
    }

    @ParameterizedTest
    @CsvSource({"none, gzip", "gzip, uncompressed", "snappy, zstd", "zstd, lz4", "lz4, snappy"})
    void batchesAreStoredInTheTopicsCodec(String sent, String stored) throws Exception {
        alter(topic, op(OpType.SET, "compression.type", stored)).get();
        awaitOverrides(topic, Map.of("retention.bytes", "5000000", "compression.type", stored));
        List<String> values = Earthquakes.lines().subList(0, 50);
        Topics.write(broker.clients(), partition, sent, values);

        assertThat(Topics.read(broker.clients(), partition)).isEqualTo(values);
        assertThat(FetchResponse.recordsOrFail(new Wire(broker.bootstrapServers()).fetch(partition, 0))
                        .batches())
                .isNotEmpty()
                .allMatch(batch -> batch.compressionType().name.equals(stored.replace("uncompressed", "none")));
    }

    @Test
    void aBatchThatOutgrowsTheLimitWhenDecompressedIsRefused() throws Exception {
        TopicPartition plain = broker.clients()
                .createTopic(uniqueName(), 1, Map.of("compression.type", "uncompressed", "max.message.bytes", "2000"))
                .get(0);
        assertThatThrownBy(() -> Topics.write(broker.clients(), plain, "gzip", List.of("x".repeat(100_000))))
                .hasCauseInstanceOf(RecordTooLargeException.class);
    }

    @Test
    void partitionsAreDescribedAcrossPages() throws Exception {
        String wide =
                broker.clients().createTopic(uniqueName(), 5, Map.of()).get(0).topic();
        var described = admin.describeTopics(
                        List.of(wide, topic.name(), "missing"),
                        new DescribeTopicsOptions().partitionSizeLimitPerResponse(2))
                .topicNameValues();

        assertThat(described.get(wide).get().partitions())
                .map(TopicPartitionInfo::partition)
                .containsExactly(0, 1, 2, 3, 4);
        assertThat(described.get(topic.name()).get().partitions())
                .singleElement()
                .satisfies(only -> {
                    assertThat(only.leader().id()).isEqualTo(1);
                    assertThat(only.elr()).isEmpty();
                });
        assertRefused(described.get("missing"), UnknownTopicOrPartitionException.class);
    }

    @Test
    void theLogDirectoryShowsTheBytesThatAFetchReturns() throws Exception {
        Topics.write(broker.clients(), partition, "none", Topics.numbers(0, 100));
        int fetched = FetchResponse.recordsSize(new Wire(broker.bootstrapServers()).fetch(partition, 0));

        assertThat(admin.describeLogDirs(List.of(1))
                        .allDescriptions()
                        .get()
                        .get(1)
                        .values())
                .singleElement()
                .satisfies(directory -> {
                    assertThat(directory.replicaInfos().get(partition).size()).isEqualTo(fetched);
                    assertThat(directory.usableBytes().orElseThrow())
                            .isBetween(1L, directory.totalBytes().orElseThrow());
                });
    }

    @Test
    void nothingMovesOnOneNode() throws Exception {
        admin.alterPartitionReassignments(Map.of(partition, Optional.of(new NewPartitionReassignment(List.of(1)))))
                .all()
                .get();
        assertRefused(
                admin.alterPartitionReassignments(
                                Map.of(partition, Optional.of(new NewPartitionReassignment(List.of(2)))))
                        .all(),
                InvalidReplicaAssignmentException.class);
        assertRefused(
                admin.alterPartitionReassignments(Map.of(partition, Optional.empty()))
                        .all(),
                NoReassignmentInProgressException.class);
        assertThat(admin.listPartitionReassignments().reassignments().get()).isEmpty();
        assertThat(admin.electLeaders(ElectionType.PREFERRED, Set.of(partition))
                        .partitions()
                        .get()
                        .get(partition))
                .containsInstanceOf(ElectionNotNeededException.class);
        var replica = new TopicPartitionReplica(partition.topic(), 0, 1);
        assertRefused(admin.alterReplicaLogDirs(Map.of(replica, "/elsewhere")).all(), LogDirNotFoundException.class);
        assertThat(admin.describeMetadataQuorum().quorumInfo().get().leaderId()).isEqualTo(1);
    }

    @Test
    void thereAreFeaturesAndAtFirstNoAclsQuotasOrUsers() throws Exception {
        var features = admin.describeFeatures().featureMetadata().get().finalizedFeatures();
        assertThat(features.get("metadata.version").maxVersionLevel()).isGreaterThanOrEqualTo((short) 25);
        var tooHigh = new FeatureUpdate((short) 99, FeatureUpdate.UpgradeType.UPGRADE);
        assertRefused(
                admin.updateFeatures(Map.of("transaction.version", tooHigh)).all(),
                InvalidUpdateVersionException.class);
        assertThat(admin.describeAcls(AclBindingFilter.ANY).values().get()).isEmpty();
        assertThat(admin.deleteAcls(List.of(AclBindingFilter.ANY)).all().get()).isEmpty();
        assertThat(admin.describeClientQuotas(ClientQuotaFilter.all())
                        .entities()
                        .get())
                .isEmpty();
        assertThat(admin.describeUserScramCredentials().all().get()).isEmpty();
    }
}
