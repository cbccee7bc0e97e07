package dev.weir.broker.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.fetch.FetchStats;
import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.Requests;
import dev.weir.broker.testing.TestBroker;
import dev.weir.log.sim.Batches;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KafkaConnectionTest {
    @TempDir
    static Path dataDir;

    private static TestBroker broker;

    @BeforeAll
    static void start() {
        broker = TestBroker.start(dataDir, "kafka_request_max_bytes=10000000");
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    private static ApiVersionsRequestData apiVersions() {
        return new ApiVersionsRequestData().setClientSoftwareName("test").setClientSoftwareVersion("1.0");
    }

    private static Errors errorOf(RawClient client, ApiVersionsRequestData request, int version) {
        return Errors.forCode(
                client.call(request, version, ApiVersionsResponseData.class).errorCode());
    }

    @Test
    void theRangesAreKafkasAndProduceIsOfferedFromZero() {
        for (int version = 0; version <= 5; version++) {
            var offered = broker.connect()
                    .call(apiVersions(), version, ApiVersionsResponseData.class)
                    .apiKeys();

            assertThat(offered.find(ApiKeys.PRODUCE.id)).isNotNull();
            for (var api : offered) {
                ApiKeys key = ApiKeys.forId(api.apiKey());
                assertThat(api.minVersion()).isEqualTo(key == ApiKeys.PRODUCE ? 0 : key.oldestVersion());
                assertThat(api.maxVersion()).isEqualTo(key.latestVersion(false));
            }
        }
    }

    @Test
    void aVersionFromTheFutureIsAnsweredInVersionZeroAndTheConnectionStaysOpen() {
        RawClient client = broker.connect();
        client.sendBytes(HexFormat.of().parseHex("0000000b" + "0012" + "0063" + "00000007" + "c0ffee"));

        ByteBuffer frame = client.receiveFrame();
        assertThat(frame.getInt()).isEqualTo(7);
        var response = new ApiVersionsResponseData(new ByteBufferAccessor(frame), (short) 0);
        assertThat(response.errorCode()).isEqualTo(Errors.UNSUPPORTED_VERSION.code());
        assertThat(response.apiKeys().find((short) 18).maxVersion()).isEqualTo((short) 5);
        assertThat(errorOf(client, apiVersions(), 5)).isEqualTo(Errors.NONE);
    }

    @Test
    void anApiThatIsNotServedGetsTheProtocolsErrorAndTheConnectionStaysOpen() {
        RawClient client = broker.connect();

        assertThat(client.call(new BrokerHeartbeatRequestData(), 1, BrokerHeartbeatResponseData.class)
                        .errorCode())
                .isEqualTo(Errors.UNSUPPORTED_VERSION.code());
        assertThat(errorOf(client, apiVersions(), 5)).isEqualTo(Errors.NONE);
    }

    @Test
    void aClientThatExpectsAnotherBrokerIsSentBackToItsBootstrapList() {
        String clusterId = TestBroker.get(broker.admin().describeCluster().clusterId());
        RawClient client = broker.connect();

        assertThat(errorOf(client, apiVersions().setClusterId(clusterId).setNodeId(1), 5))
                .isEqualTo(Errors.NONE);
        assertThat(errorOf(client, apiVersions().setClusterId("other").setNodeId(1), 5))
                .isEqualTo(Errors.REBOOTSTRAP_REQUIRED);
        assertThat(errorOf(client, apiVersions().setNodeId(1), 5)).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(errorOf(client, apiVersions().setClientSoftwareName("no spaces"), 3))
                .isEqualTo(Errors.INVALID_REQUEST);
    }

    @ParameterizedTest
    @CsvSource({
        "claims 2 GB, 7fffffff",
        "just over the limit, 00989681",
        "negative size, ffffffff",
        "too short for a header, 00000003001200",
        "HTTP, 474554202f20485454502f312e310d0a0d0a",
        "unknown API, 0000000a7777000000000001ffff",
        "Produce version 2, 0000000a0000000200000001ffff",
        "body cut short, 0000000c0001000400000001ffff0000",
        "claims two billion topics, 0000000e0003000100000001ffff7fffffff"
    })
    void aBadFrameClosesItsOwnConnectionAlone(String fault, String hex) {
        RawClient bystander = broker.connect();
        RawClient recordError = broker.connect();
        assertThat(errorOf(bystander, apiVersions(), 3)).isEqualTo(Errors.NONE);
        recordError.sendBytes(HexFormat.of().parseHex(hex));

        assertThat(recordError.isClosedByBroker()).as(fault).isTrue();
        assertThat(errorOf(bystander, apiVersions(), 3)).isEqualTo(Errors.NONE);
    }

    @Test
    void requestsMayBeSplitAndJoinedAnywhere() {
        Requests topic = Requests.forNewTopic(broker, "split", 1, "max.message.bytes=9000000");
        RawClient client = broker.connect();
        Random random = new Random(1);
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        List<Integer> sizes = List.of(1, 16_300, 16_384, 5, 40_000, 2_097_100, 2_097_152, 9, 8_500_000, 70);
        for (int size : sizes) {
            stream.writeBytes(client.frameAwaitingReply(topic.produce(0, Batches.of("x".repeat(size))), 12));
        }
        byte[] bytes = stream.toByteArray();
        for (int at = 0; at < bytes.length; ) {
            int end = Math.min(bytes.length, at + 1 + random.nextInt(random.nextBoolean() ? 3 : 100_000));
            client.sendBytes(Arrays.copyOfRange(bytes, at, end));
            at = end;
        }

        sizes.forEach(size -> client.receive(ProduceResponseData.class));
        for (int offset = 0; offset < sizes.size(); offset++) {
            assertThat(Requests.valuesOf(topic.read(client, 0, offset)).get(0).length())
                    .isEqualTo(sizes.get(offset));
        }
    }

    @Test
    void aClientThatNeverReadsHoldsUpNobodyAndLosesNothing() {
        Requests topic = Requests.forNewTopic(broker, "unread", 1);
        RawClient healthy = broker.connect();
        topic.send(healthy, 0, Batches.of("x".repeat(1_000_000)));
        RawClient deaf = broker.connect();
        long readsBefore = broker.broker().fetchStats().partitionReads();
        for (int i = 0; i < 200; i++) {
            deaf.send(topic.fetch(Requests.at(0, 0)), Requests.FETCH_VERSION);
        }

        for (int i = 1; i <= 50; i++) {
            assertThat(topic.send(healthy, 0, Batches.of("v")).baseOffset()).isEqualTo(i);
        }
        assertThat(broker.broker().fetchStats().partitionReads() - readsBefore).isLessThan(100);
        for (int i = 0; i < 200; i++) {
            var partition =
                    Requests.partitionsOf(deaf.receive(FetchResponseData.class)).get(0);
            assertThat(partition.records().sizeInBytes()).isGreaterThan(1_000_000);
        }
    }

    @Test
    void closingAConnectionFreesItsParkedFetchAndItsSession() throws IOException {
        Requests topic = Requests.forNewTopic(broker, "parked", 4);
        FetchStats stats = broker.broker().fetchStats();
        RawClient client = broker.connect();
        var partitions = IntStream.range(0, 4).mapToObj(index -> Requests.at(index, 0));
        client.send(
                topic.fetch(partitions.toArray(FetchRequestData.FetchPartition[]::new))
                        .setSessionEpoch(0)
                        .setMaxWaitMs(600_000),
                Requests.FETCH_VERSION);
        Awaitility.await().until(() -> stats.waitingFetches() == 1 && stats.sessions() == 1 && stats.cursors() == 4);

        client.close();
        Awaitility.await().until(() -> stats.waitingFetches() == 0 && stats.sessions() == 0 && stats.cursors() == 0);
    }
}
