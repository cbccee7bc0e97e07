package dev.weir.broker.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.SampleRequests;
import dev.weir.broker.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.ShareAcknowledgeRequestData;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Walks the table of handlers, as ApiVersions gives it, in every version. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EveryHandlerIsGuardedTest {
    private static final Set<ApiKeys> BEFORE_LOGIN =
            Set.of(ApiKeys.API_VERSIONS, ApiKeys.SASL_HANDSHAKE, ApiKeys.SASL_AUTHENTICATE);
    private static final String DENIED = "(?s).*rrorCode=(29|30|31|53)\\b.*";

    /** What Kafka's documentation asks for each API. */
    private static final String NEEDS = """
            WRITE TOPIC, WRITE TRANSACTIONAL_ID: Produce AddPartitionsToTxn
            READ TOPIC: Fetch DescribeProducers
            DESCRIBE TOPIC: ListOffsets Metadata OffsetForLeaderEpoch DescribeTopicPartitions
            CREATE TOPIC: CreateTopics
            ALTER TOPIC: CreatePartitions
            DELETE TOPIC: DeleteTopics DeleteRecords
            DESCRIBE_CONFIGS TOPIC: DescribeConfigs
            ALTER_CONFIGS TOPIC: AlterConfigs IncrementalAlterConfigs
            READ GROUP: JoinGroup SyncGroup Heartbeat LeaveGroup
            READ GROUP, DESCRIBE TOPIC: ConsumerGroupHeartbeat ShareGroupHeartbeat StreamsGroupHeartbeat
            READ GROUP, READ TOPIC: ShareFetch ShareAcknowledge AlterShareGroupOffsets
            DESCRIBE GROUP: ShareGroupDescribe StreamsGroupDescribe
            DESCRIBE GROUP, DESCRIBE TOPIC: DescribeShareGroupOffsets
            DELETE GROUP, READ TOPIC: DeleteShareGroupOffsets
            READ GROUP, READ TOPIC: OffsetCommit
            DESCRIBE GROUP, DESCRIBE TOPIC: OffsetFetch
            DESCRIBE GROUP: FindCoordinator DescribeGroups ConsumerGroupDescribe ListGroups
            DELETE GROUP: DeleteGroups
            DELETE GROUP, READ TOPIC: OffsetDelete
            WRITE TRANSACTIONAL_ID: InitProducerId EndTxn
            WRITE TRANSACTIONAL_ID, READ GROUP: AddOffsetsToTxn
            WRITE TRANSACTIONAL_ID, READ GROUP, READ TOPIC: TxnOffsetCommit
            DESCRIBE TRANSACTIONAL_ID: DescribeTransactions ListTransactions
            DESCRIBE CLUSTER: DescribeAcls DescribeUserScramCredentials DescribeLogDirs DescribeQuorum ListPartitionReassignments DescribeCluster
            ALTER CLUSTER: CreateAcls DeleteAcls AlterUserScramCredentials AlterReplicaLogDirs AlterPartitionReassignments ElectLeaders UpdateFeatures WriteTxnMarkers
            DESCRIBE_CONFIGS CLUSTER: DescribeClientQuotas ListConfigResources
            ALTER_CONFIGS CLUSTER: AlterClientQuotas""";

    private TestBroker broker;
    private RawClient eve;
    private Uuid topicId;

    @BeforeAll
    void start(@TempDir Path dataDir) {
        broker = TestBroker.start(dataDir, "enable_sasl=true", "bootstrap_user=admin:admin");
        broker.createUser("eve");
        eve = broker.connectAs("eve");
    }

    @AfterAll
    void stop() {
        broker.close();
    }

    Stream<ApiKeys> served() {
        return broker.connect().call(new ApiVersionsRequestData(), 0, ApiVersionsResponseData.class).apiKeys().stream()
                .map(api -> ApiKeys.forId(api.apiKey()))
                .filter(api -> !BEFORE_LOGIN.contains(api));
    }

    private static IntStream versionsOf(ApiKeys api) {
        return IntStream.rangeClosed(api.oldestVersion(), api.latestVersion(false));
    }

    @ParameterizedTest
    @MethodSource("served")
    void itCannotBeReachedWithoutLoggingIn(ApiKeys api) throws IOException {
        for (int version : versionsOf(api).toArray()) {
            try (RawClient stranger = broker.connect()) {
                stranger.send(SampleRequests.of(api, version, Uuid.ONE_UUID), version);
                assertThat(stranger.isClosedByBroker())
                        .as("version %d", version)
                        .isTrue();
            }
        }
    }

    @ParameterizedTest
    @MethodSource("served")
    void itNeedsEachOfItsRightsAndNoOther(ApiKeys api) {
        List<String> needs = NEEDS.lines()
                .filter(line -> (line + " ").contains(" " + api.name + " "))
                .flatMap(line -> Stream.of(line.substring(0, line.indexOf(':')).split(", ")))
                .toList();
        assertThat(needs)
                .as("the rights that %s needs; give it a guard, and list it here", api.name)
                .isNotEmpty();
        createResources();
        // The later versions of this one are for brokers.
        int[] versions = versionsOf(api)
                .filter(version -> api != ApiKeys.ADD_PARTITIONS_TO_TXN || version < 4)
                .toArray();

        for (String missing : needs) {
            grant(needs.stream()
                    .flatMap(need -> need.equals(missing) ? allThatDoesNotImply(missing) : Stream.of(need)));
            for (int version : versions) {
                String response = ask(api, version);
                assertThat(isDenied(api, response))
                        .as("version %d without %s: %s", version, missing, response)
                        .isTrue();
            }
        }
        grant(needs.stream());
        for (int version : versions) {
            String response = ask(api, version);
            assertThat(isDenied(api, response))
                    .as("version %d with %s: %s", version, needs, response)
                    .isFalse();
        }
    }

    @Test
    void theBrokersFormOfAddPartitionsNeedsClusterAction() {
        createResources();
        grant(Stream.of("ALL TOPIC", "ALL TRANSACTIONAL_ID"));
        assertThat(ask(ApiKeys.ADD_PARTITIONS_TO_TXN, 5)).matches(DENIED);
        grant(Stream.of("CLUSTER_ACTION CLUSTER"));
        assertThat(ask(ApiKeys.ADD_PARTITIONS_TO_TXN, 5)).doesNotMatch(DENIED);
    }

    private static Stream<String> allThatDoesNotImply(String need) {
        String[] words = need.split(" ", 2);
        Set<String> implying = switch (words[0]) {
            case "DESCRIBE" -> Set.of("DESCRIBE", "READ", "WRITE", "DELETE", "ALTER");
            case "DESCRIBE_CONFIGS" -> Set.of("DESCRIBE_CONFIGS", "ALTER_CONFIGS");
            default -> Set.of(words[0]);
        };
        return Stream.of("READ", "WRITE", "CREATE", "DELETE", "ALTER", "DESCRIBE", "DESCRIBE_CONFIGS", "ALTER_CONFIGS")
                .filter(operation -> !implying.contains(operation))
                .map(operation -> operation + " " + words[1]);
    }

    /** Three APIs answer anyone, and leave out what the client may not see. */
    private static boolean isDenied(ApiKeys api, String response) {
        return switch (api) {
            case LIST_GROUPS, LIST_TRANSACTIONS -> !response.contains(SampleRequests.NAME);
            case DESCRIBE_CLUSTER -> response.contains("clusterAuthorizedOperations=0");
            // Its first versions have no place for an error.
            case DESCRIBE_LOG_DIRS -> response.contains("results=[]");
            // A new topic's settings have an error of their own.
            default -> response.replace("topicConfigErrorCode", "").matches(DENIED);
        };
    }

    private String ask(ApiKeys api, int version) {
        ApiMessage request = switch (api) {
            case LIST_GROUPS, LIST_TRANSACTIONS -> api.messageType.newRequest();
            case DESCRIBE_CLUSTER -> new DescribeClusterRequestData().setIncludeClusterAuthorizedOperations(true);
            case METADATA ->
                new MetadataRequestData()
                        .setTopics(List.of(
                                version < 12
                                        ? new MetadataRequestTopic().setName(SampleRequests.NAME)
                                        : new MetadataRequestTopic()
                                                .setName(null)
                                                .setTopicId(topicId)));
            case SHARE_FETCH -> {
                openShareSession();
                yield ((ShareFetchRequestData) SampleRequests.of(api, version, topicId)).setShareSessionEpoch(1);
            }
            case SHARE_ACKNOWLEDGE -> {
                openShareSession();
                yield ((ShareAcknowledgeRequestData) SampleRequests.of(api, version, topicId)).setShareSessionEpoch(1);
            }
            default -> SampleRequests.of(api, version, topicId);
        };
        return eve.call(request, version, ApiMessage.class).toString();
    }

    private void openShareSession() {
        eve.call(
                new ShareFetchRequestData().setGroupId(SampleRequests.NAME).setMemberId(SampleRequests.NAME),
                1,
                ApiMessage.class);
    }

    private void grant(Stream<String> rights) {
        broker.setAcls(rights.map(right -> "ALLOW User:eve " + right + " "
                        + (right.endsWith("CLUSTER") ? "kafka-cluster" : SampleRequests.NAME))
                .toArray(String[]::new));
    }

    private void createResources() {
        String name = SampleRequests.NAME;
        if (!TestBroker.get(broker.admin().listTopics().names()).contains(name)) {
            topicId = broker.createTopic(name, 1);
        }
        TestBroker.get(broker.admin()
                .alterConsumerGroupOffsets(name, Map.of(new TopicPartition(name, 0), new OffsetAndMetadata(0)))
                .all());
        TestBroker.get(broker.admin().fenceProducers(List.of(name)).all());
    }
}
