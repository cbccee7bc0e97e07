package dev.weir.broker.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.Requests;
import dev.weir.broker.testing.StreamsRequests;
import dev.weir.broker.testing.TestBroker;
import dev.weir.channel.ChannelCall;
import dev.weir.channel.ChannelFrames;
import dev.weir.log.sim.Batches;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.ConsumerProtocolSubscription;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestGroup;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.StreamsGroupDescribeRequestData;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.MessageUtil;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuthorizationTest {
    @TempDir
    static Path dataDir;

    private static TestBroker broker;
    private static Requests open;
    private static Requests secret;
    private static RawClient eve;

    @BeforeAll
    static void start() {
        broker = TestBroker.start(dataDir, "enable_sasl=true", "bootstrap_user=admin:admin");
        broker.createUser("eve");
        open = Requests.forNewTopic(broker, "open", 1);
        secret = Requests.forNewTopic(broker, "secret", 1);
        for (String group : List.of("ours", "theirs")) {
            TestBroker.get(broker.admin()
                    .alterConsumerGroupOffsets(
                            group,
                            Map.of(
                                    new TopicPartition("open", 0),
                                    new OffsetAndMetadata(0),
                                    new TopicPartition("secret", 0),
                                    new OffsetAndMetadata(0)))
                    .all());
        }
        eve = broker.connectAs("eve");
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ALLOW User:eve DESCRIBE TOPIC open                                   | open
            ALLOW User:eve READ TOPIC *                                          | __consumer_offsets open secret
            ALLOW User:* WRITE TOPIC se+                                         | secret
            ALLOW User:eve ALL TOPIC secrets+                                    | ''
            ALLOW User:ada ALL TOPIC *; ALLOW Group:eve ALL TOPIC *              | ''
            ALLOW User:eve ALL GROUP open; ALLOW User:eve CREATE TOPIC open      | ''
            ALLOW User:eve ALL TOPIC *; DENY User:* DESCRIBE TOPIC s+            | __consumer_offsets open
            ALLOW User:eve ALL TOPIC *; DENY User:eve READ TOPIC *               | __consumer_offsets open secret
            ALLOW User:eve ALL TOPIC open 127.0.0.1; ALLOW User:eve ALL TOPIC * 127.0.0.2 | open
            ALLOW User:eve ALL TOPIC *; DENY User:eve ALL TOPIC open ::ffff:127.0.0.1     | __consumer_offsets secret
            """)
    void metadataListsWhatTheRulesLetAUserDescribe(String rules, String topics) {
        broker.setAcls(rules.split("; "));

        assertThat(eve.call(new MetadataRequestData().setTopics(null), 12, MetadataResponseData.class).topics().stream()
                        .map(MetadataResponseTopic::name)
                        .sorted()
                        .collect(Collectors.joining(" ")))
                .isEqualTo(topics);
        var page = eve.call(new DescribeTopicPartitionsRequestData(), 0, DescribeTopicPartitionsResponseData.class);
        assertThat(page.topics().stream().map(topic -> topic.name()).collect(Collectors.joining(" ")))
                .isEqualTo(topics);
    }

    @Test
    void aStreamsGroupMakesAndShowsOnlyTheTopicsThatTheUserMay() {
        var join = StreamsRequests.join("app", "member", "open");
        var describe = new StreamsGroupDescribeRequestData().setGroupIds(List.of("app"));
        broker.setAcls(
                "ALLOW User:eve READ GROUP app",
                "ALLOW User:eve DESCRIBE TOPIC *",
                "ALLOW User:eve CREATE TOPIC app-changelog");
        assertThat(eve.call(join, 1, StreamsGroupHeartbeatResponseData.class)
                        .status()
                        .get(0)
                        .statusDetail())
                .endsWith("lacks CREATE on app-repartition.");
        assertThat(TestBroker.get(broker.admin().listTopics().names())).containsOnly("open", "secret");

        broker.setAcls("ALLOW User:eve READ GROUP app", "ALLOW User:eve DESCRIBE TOPIC app-+");
        var hidden = eve.call(describe, 1, StreamsGroupDescribeResponseData.class)
                .groups()
                .get(0);
        assertThat(hidden.errorCode()).isEqualTo(Errors.TOPIC_AUTHORIZATION_FAILED.code());
        assertThat(hidden.toString()).doesNotContain("open", "memberId");

        broker.setAcls(
                "ALLOW User:eve READ GROUP app",
                "ALLOW User:eve DESCRIBE TOPIC *",
                "ALLOW User:eve CREATE TOPIC app-+");
        eve.call(join, 1, StreamsGroupHeartbeatResponseData.class);
        assertThat(eve.call(join, 1, StreamsGroupHeartbeatResponseData.class).activeTasks())
                .hasSize(2);

        eve.call(join.setTopology(null).setMemberEpoch(-1), 1, StreamsGroupHeartbeatResponseData.class);
        TestBroker.get(broker.admin().deleteStreamsGroups(List.of("app")).all());
        TestBroker.get(broker.admin()
                .deleteTopics(List.of(StreamsRequests.REPARTITION, StreamsRequests.CHANGELOG))
                .all());
    }

    @Test
    void aDeniedNameRevealsNothingAndCreatesNothing() {
        broker.setAcls("ALLOW User:eve DESCRIBE TOPIC new", "ALLOW User:eve READ TOPIC open");
        for (int version : List.of(0, 12)) {
            var request = new MetadataRequestData()
                    .setTopics(Stream.of("secret", "absent", "new")
                            .map(name -> new MetadataRequestTopic().setName(name))
                            .toList());

            assertThat(eve.call(request, version, MetadataResponseData.class).topics())
                    .hasSize(3)
                    .allMatch(topic -> topic.errorCode() == Errors.TOPIC_AUTHORIZATION_FAILED.code()
                            && topic.topicId().equals(Uuid.ZERO_UUID));
        }
        assertThat(TestBroker.get(broker.admin().listTopics().names())).containsOnly("open", "secret");
        assertThat(eve.call(
                                new DescribeTopicPartitionsRequestData().setResponsePartitionLimit(1),
                                0,
                                DescribeTopicPartitionsResponseData.class)
                        .nextCursor())
                .isNull();
    }

    @Test
    void theAllowedPartOfARequestIsCarriedOut() {
        broker.setAcls("ALLOW User:eve WRITE TOPIC open");
        ProduceRequestData both = open.produce(0, Batches.of("a"));
        both.topicData()
                .add(secret.produce(0, Batches.of("b"))
                        .topicData()
                        .iterator()
                        .next()
                        .duplicate());
        long before = endOf("secret");

        assertThat(eve.call(both, 12, ProduceResponseData.class).responses())
                .map(topic -> topic.name() + " "
                        + Errors.forCode(topic.partitionResponses().get(0).errorCode()))
                .containsOnly("open NONE", "secret TOPIC_AUTHORIZATION_FAILED");
        RawClient unacknowledged = broker.connectAs("eve");
        unacknowledged.send(both.setAcks((short) 0), 12);
        assertThat(unacknowledged.isClosedByBroker()).isTrue();
        assertThat(endOf("secret")).isEqualTo(before);
    }

    private static long endOf(String topic) {
        var partition = new TopicPartition(topic, 0);
        return TestBroker.get(broker.admin()
                        .listOffsets(Map.of(partition, OffsetSpec.latest()))
                        .partitionResult(partition))
                .offset();
    }

    @Test
    void aFetchSessionDoesNotOutliveTheRightToRead() {
        broker.setAcls("ALLOW User:eve READ TOPIC secret");
        int session = eve.call(
                        secret.fetch(Requests.at(0, endOf("secret")))
                                .setSessionEpoch(0)
                                .setMaxWaitMs(0),
                        Requests.FETCH_VERSION,
                        FetchResponseData.class)
                .sessionId();
        broker.setAcls();
        secret.send(broker.connectAs("admin"), 0, Batches.of("not for eve"));

        var response = eve.call(
                new FetchRequestData()
                        .setSessionId(session)
                        .setSessionEpoch(1)
                        .setMinBytes(1)
                        .setMaxWaitMs(10_000),
                Requests.FETCH_VERSION,
                FetchResponseData.class);

        assertThat(Requests.partitionsOf(response))
                .singleElement()
                .matches(partition -> partition.errorCode() == Errors.TOPIC_AUTHORIZATION_FAILED.code()
                        && partition.records().sizeInBytes() == 0);
    }

    @Test
    void lagAndOffsetsShowOnlyWhatMayBeDescribed() {
        broker.setAcls("ALLOW User:eve READ TOPIC open", "ALLOW User:eve READ GROUP ours");
        var lag = ChannelFrames.request(ChannelCall.LAG, new ChannelCall.NoFields());

        assertThat(ChannelFrames.answerIn(eve.call(lag, 2, DescribeClusterResponseData.class))
                        .orElseThrow())
                .contains("ours", "open")
                .doesNotContain("theirs", "secret");
        assertThat(eve.call(new OffsetFetchRequestData().setGroupId("ours").setTopics(null), 7, ApiMessage.class)
                        .toString())
                .contains("open")
                .doesNotContain("secret");
        var batched = new OffsetFetchRequestData()
                .setGroups(
                        List.of(new OffsetFetchRequestGroup().setGroupId("ours").setTopics(null)));
        assertThat(eve.call(batched, 9, ApiMessage.class).toString())
                .contains("open")
                .doesNotContain("secret");
    }

    @Test
    void aSubscriptionByPatternIsGivenOnlyWhatItMayDescribe() {
        broker.setAcls("ALLOW User:eve READ TOPIC open", "ALLOW User:eve READ GROUP wide");
        var join = new ConsumerGroupHeartbeatRequestData()
                .setGroupId("wide")
                .setMemberId("m")
                .setRebalanceTimeoutMs(1000)
                .setSubscribedTopicRegex(".*")
                .setTopicPartitions(List.of());

        assertThat(eve.call(join, 1, ConsumerGroupHeartbeatResponseData.class)
                        .assignment()
                        .topicPartitions())
                .map(topic -> topic.topicId())
                .containsOnly(TestBroker.get(
                                broker.admin().describeTopics(List.of("open")).allTopicNames())
                        .get("open")
                        .topicId());
    }

    @ParameterizedTest
    @CsvSource({"open,NONE", "secret,TOPIC_AUTHORIZATION_FAILED", "absent,TOPIC_AUTHORIZATION_FAILED"})
    void aClassicMemberLearnsNothingOfOtherTopicsFromTheCoordinatorsAssignment(String topic, Errors expected) {
        broker.setAcls("ALLOW User:eve READ TOPIC open", "ALLOW User:eve READ GROUP *");
        String group = "mixed-" + topic;
        var first = new ConsumerGroupHeartbeatRequestData()
                .setGroupId(group)
                .setMemberId("m")
                .setRebalanceTimeoutMs(1000)
                .setSubscribedTopicNames(List.of())
                .setTopicPartitions(List.of());
        eve.call(first, 1, ConsumerGroupHeartbeatResponseData.class);
        var join = new JoinGroupRequestData()
                .setGroupId(group)
                .setProtocolType("consumer")
                .setSessionTimeoutMs(10_000)
                .setRebalanceTimeoutMs(10_000);
        var subscription = new ConsumerProtocolSubscription().setTopics(List.of(topic));
        join.protocols()
                .add(new JoinGroupRequestData.JoinGroupRequestProtocol()
                        .setName("range")
                        .setMetadata(MessageUtil.toVersionPrefixedBytes((short) 3, subscription)));
        var joined = eve.call(join, 3, JoinGroupResponseData.class);
        var sync = new SyncGroupRequestData()
                .setGroupId(group)
                .setMemberId(joined.memberId())
                .setGenerationId(joined.generationId());

        var synced = eve.call(sync, 5, SyncGroupResponseData.class);

        assertThat(synced.assignment().length > 0).isEqualTo(expected == Errors.NONE);
        assertThat(Errors.forCode(synced.errorCode())).isEqualTo(expected);
    }

    @Test
    void withoutSaslAllIsAllowedThatIsNotDenied(@TempDir Path other) {
        try (TestBroker plain = TestBroker.start(other)) {
            List.of("a", "b").forEach(topic -> plain.createTopic(topic, 1));
            plain.setAcls("ALLOW User:ada ALL TOPIC a", "DENY User:ANONYMOUS ALL TOPIC b");
            plain.restart();

            assertThat(TestBroker.get(plain.admin().listTopics().names())).containsOnly("a");
        }
    }
}
