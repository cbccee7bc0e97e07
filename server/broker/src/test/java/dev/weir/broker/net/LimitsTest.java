package dev.weir.broker.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.broker.testing.Logged;
import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.Requests;
import dev.weir.broker.testing.SampleRequests;
import dev.weir.broker.testing.TestBroker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData.JoinGroupRequestProtocol;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestGroup;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopic;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopics;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.requests.AbstractResponse;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
    @TempDir
    Path dataDir;

    @RegisterExtension
    final Logged logged = new Logged();

    private static void assertServed(RawClient client) {
        assertThat(client.call(new ApiVersionsRequestData(), 0, ApiVersionsResponseData.class)
                        .errorCode())
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"kafka_connections_max", "kafka_connections_max_per_ip"})
    void aConnectionTooManyIsClosedUntilAnotherLeaves(String limit) throws IOException {
        try (TestBroker broker = TestBroker.start(dataDir, limit + "=1")) {
            RawClient first = broker.connect();
            assertServed(first);

            assertThat(broker.connect().isClosedByBroker()).isTrue();
            assertThat(logged.text()).contains(limit + " (1) is reached");
            first.close();
            Awaitility.await().ignoreExceptions().untilAsserted(() -> assertServed(broker.connect()));
        }
    }

    @Test
    void anIdleConnectionIsClosedAndOneThatWaitsForRecordsIsNot() {
        try (TestBroker broker = TestBroker.start(dataDir, "kafka_connection_idle_ms=500")) {
            Requests topic = Requests.forNewTopic(broker, "t", 1);
            RawClient idle = broker.connect();

            var waiting = topic.fetch(Requests.at(0, 0)).setMaxWaitMs(1100);

            // On a busy machine a connection may be idle for that long before its request is sent.
            await().ignoreExceptions()
                    .until(() -> broker.connect()
                                    .call(waiting, Requests.FETCH_VERSION, FetchResponseData.class)
                                    .errorCode()
                            == 0);
            assertThat(idle.isClosedByBroker()).isTrue();
            assertThat(logged.text()).contains("idle for kafka_connection_idle_ms");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 7})
    void theElementsOfAllListsCountTogetherAndBytesDoNot(int version) {
        try (TestBroker broker = TestBroker.start(dataDir, "kafka_request_max_elements=100")) {
            Function<Integer, ApiMessage> withIndexes = count -> new OffsetFetchRequestData()
                    .setGroupId("g".repeat(500))
                    .setTopics(Collections.nCopies(
                            2,
                            new OffsetFetchRequestTopic()
                                    .setName("t")
                                    .setPartitionIndexes(Collections.nCopies(count, 1000))));
            RawClient client = broker.connect();
            client.call(withIndexes.apply(49), version, ApiMessage.class);

            client.send(withIndexes.apply(50), version);

            assertThat(client.isClosedByBroker()).isTrue();
            assertThat(logged.text()).contains("102 list elements, over kafka_request_max_elements (100)");
        }
    }

    @Test
    void onlyProduceMayBeVeryLarge() {
        try (TestBroker broker = TestBroker.start(dataDir)) {
            RawClient client = broker.connect();

            client.sendBytes(ByteBuffer.allocate(20_000)
                    .putInt(17 << 20)
                    .putShort(ApiKeys.METADATA.id)
                    .array());

            assertThat(client.isClosedByBroker()).isTrue();
            assertThat(logged.text()).contains("for any API but Produce");
        }
    }

    private static JoinGroupRequestData join(String group, int metadataBytes) {
        var request = new JoinGroupRequestData()
                .setGroupId(group)
                .setSessionTimeoutMs(60_000)
                .setProtocolType("any");
        request.protocols().add(new JoinGroupRequestProtocol().setName("p").setMetadata(new byte[metadataBytes]));
        return request;
    }

    private static ConsumerGroupHeartbeatRequestData heartbeat(String group, String member, int topics) {
        return new ConsumerGroupHeartbeatRequestData()
                .setGroupId(group)
                .setMemberId(member)
                .setRebalanceTimeoutMs(1000)
                .setTopicPartitions(List.of())
                .setSubscribedTopicNames(Collections.nCopies(topics, "t".repeat(200)));
    }

    private static Errors errorOf(RawClient client, ApiMessage request) {
        ApiKeys api = ApiKeys.forId(request.apiKey());
        short version = api.latestVersion(false);
        var bytes = MessageUtil.toByteBufferAccessor(client.call(request, version, ApiMessage.class), version);
        return AbstractResponse.parseResponse(api, bytes, version)
                .errorCounts()
                .keySet()
                .iterator()
                .next();
    }

    @Test
    void groupsMembersSubscriptionsAndTransactionalIdsAreBounded() {
        try (TestBroker broker =
                TestBroker.start(dataDir, "groups_max=2", "group_max_size=1", "transactional_ids_max=1")) {
            Uuid topic = broker.createTopic(SampleRequests.NAME, 1);
            RawClient client = broker.connect();
            Function<String, ApiMessage> init =
                    id -> new InitProducerIdRequestData().setTransactionalId(id).setTransactionTimeoutMs(1000);
            var commit = ((OffsetCommitRequestData) SampleRequests.of(ApiKeys.OFFSET_COMMIT, 10, topic))
                    .setGenerationIdOrMemberEpoch(-1);

            assertThat(Stream.of(join("a", 2 << 20), join("a", 1), join("a", 1))
                            .map(request -> errorOf(client, request)))
                    .containsExactly(
                            Errors.MESSAGE_TOO_LARGE, Errors.MEMBER_ID_REQUIRED, Errors.GROUP_MAX_SIZE_REACHED);
            assertThat(Stream.of(
                                    heartbeat("b", "1", 6000),
                                    heartbeat("b", "1", 1),
                                    heartbeat("b", "1", 1),
                                    heartbeat("b", "2", 1))
                            .map(request -> errorOf(client, request)))
                    .containsExactly(Errors.INVALID_REQUEST, Errors.NONE, Errors.NONE, Errors.GROUP_MAX_SIZE_REACHED);
            assertThat(Stream.<ApiMessage>of(join("c", 1), heartbeat("c", "1", 1), commit)
                            .map(request -> errorOf(client, request)))
                    .containsOnly(Errors.POLICY_VIOLATION);
            assertThat(Stream.of("x", "x", "y").map(id -> errorOf(client, init.apply(id))))
                    .containsExactly(Errors.NONE, Errors.NONE, Errors.POLICY_VIOLATION);
            assertThat(logged.text()).contains("groups_max (2)", "transactional_ids_max (1)");
        }
    }

    @Test
    void aRepeatedPartitionGetsOneOffset() {
        try (TestBroker broker = TestBroker.start(dataDir)) {
            broker.createTopic("t", 1);
            var topic = new OffsetFetchRequestTopics().setName("t").setPartitionIndexes(List.of(0, 0));
            var group = new OffsetFetchRequestGroup().setGroupId("g").setTopics(List.of(topic, topic));

            var response = broker.connect()
                    .call(
                            new OffsetFetchRequestData().setGroups(List.of(group, group)),
                            9,
                            OffsetFetchResponseData.class);

            assertThat(response.groups().stream()
                            .flatMap(each -> each.topics().stream())
                            .flatMap(each -> each.partitions().stream()))
                    .hasSize(1);
        }
    }
}
