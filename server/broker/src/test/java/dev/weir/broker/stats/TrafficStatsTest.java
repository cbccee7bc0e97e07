package dev.weir.broker.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.weir.broker.catalog.Topic;
import dev.weir.broker.fakes.ControllerRig;
import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.Requests;
import dev.weir.broker.testing.TestBroker;
import dev.weir.log.TopicId;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrafficStatsTest {
    @TempDir
    Path directory;

    private static ByteBuffer batchOf(int bytes) {
        return MemoryRecords.withRecords(Compression.NONE, new SimpleRecord(new byte[bytes]))
                .buffer();
    }

    @Test
    void bytesAreThoseOnTheWire() {
        try (TestBroker broker = TestBroker.start(directory)) {
            Requests topic = Requests.forNewTopic(broker, "t", 1);
            RawClient client = broker.connect();
            byte[] request = client.frameAwaitingReply(topic.produce(0, batchOf(100_000)), 13);
            client.sendBytes(request);
            client.receive(ProduceResponseData.class);
            client.send(topic.fetch(Requests.at(0, 0)), 17);
            int response = Integer.BYTES + client.receiveFrame().remaining();

            TrafficStats stats = broker.broker().traffic();
            assertThat(stats.of(ApiKeys.PRODUCE).receivedBytes()).isEqualTo(request.length);
            assertThat(stats.of(ApiKeys.FETCH).sentBytes()).isEqualTo(response);
            TrafficStats.Traffic ofTopic = stats.of(broker.broker().catalog().topic("t"));
            assertThat(ofTopic.receivedBytes())
                    .isEqualTo(ofTopic.sentBytes())
                    .isEqualTo(batchOf(100_000).remaining());
        }
    }

    @Test
    void errorsAreCountedByApiAndOnlyForTopicsThatExist() {
        try (TestBroker broker = TestBroker.start(directory)) {
            Requests topic = Requests.forNewTopic(broker, "t", 1, "max.message.bytes=100");
            RawClient client = broker.connect();
            topic.send(client, 0, batchOf(200));
            new Requests("missing", Uuid.ZERO_UUID).send(client, 0, batchOf(1));
            client.call(topic.fetch(Requests.at(0, 5)), Requests.FETCH_VERSION, FetchResponseData.class);
            topic.deleteRecords(client, 0, 5, 2);
            client.sendExpectingNoReply(topic.produce(0, batchOf(200)).setAcks((short) 0), 12);
            assertThat(client.isClosedByBroker()).isTrue();

            TrafficStats stats = broker.broker().traffic();
            var tooLarge = new TrafficStats.ApiFailure(ApiKeys.PRODUCE, Errors.MESSAGE_TOO_LARGE);
            assertThat(stats.of(ApiKeys.PRODUCE).errors())
                    .isEqualTo(Map.of(
                            tooLarge,
                            2L,
                            new TrafficStats.ApiFailure(ApiKeys.PRODUCE, Errors.UNKNOWN_TOPIC_OR_PARTITION),
                            1L));
            assertThat(stats.of(ApiKeys.DELETE_RECORDS).errors())
                    .isEqualTo(Map.of(
                            new TrafficStats.ApiFailure(ApiKeys.DELETE_RECORDS, Errors.OFFSET_OUT_OF_RANGE), 1L));
            TrafficStats.Traffic ofTopic = stats.of(broker.broker().catalog().topic("t"));
            assertThat(ofTopic.errors())
                    .isEqualTo(Map.of(
                            tooLarge, 2L, new TrafficStats.ApiFailure(ApiKeys.FETCH, Errors.OFFSET_OUT_OF_RANGE), 1L));
            assertThat(ofTopic.receivedBytes()).isZero();
            assertThat(stats.countedTopics()).isEqualTo(1);
        }
    }

    @Test
    void deletedTopicsAreForgottenAlthoughNobodyScrapes() {
        ControllerRig rig = new ControllerRig(1).restart();
        TrafficStats stats = new TrafficStats(rig.controller.catalog());
        rig.change(ControllerRig.newTopic("kept", 1));
        Topic kept = rig.topic("kept");
        stats.countAppended(kept, 7);
        for (int i = 0; i < 1000; i++) {
            stats.countAppended(
                    new Topic(TopicId.of(Uuid.randomUuid()), "gone", kept.lanes(), Map.of(), kept.policy()), 1);
        }
        assertThat(stats.countedTopics()).isLessThan(100);
        assertThat(stats.of(kept).receivedBytes()).isEqualTo(7);
    }

    @Test
    void theSchemaOfEveryResponseShowsWhereItsCodesAre() {
        for (ApiKeys api : ApiKeys.clientApis()) {
            if (api.hasValidVersion()) {
                ApiMessage response = api.messageType.newResponse();
                ErrorCodes.forEachIn(response, code -> fail("an empty " + api + " has the code " + code));
            }
        }
        var commit = new OffsetCommitResponseData()
                .setTopics(List.of(new OffsetCommitResponseData.OffsetCommitResponseTopic()
                        .setPartitions(Stream.of(0, 25, 3)
                                .map(code -> new OffsetCommitResponseData.OffsetCommitResponsePartition()
                                        .setErrorCode(code.shortValue()))
                                .toList())));
        List<Integer> codes = new ArrayList<>();
        ErrorCodes.forEachIn(commit, codes::add);
        ErrorCodes.forEachIn(new HeartbeatResponseData().setErrorCode((short) 27), codes::add);
        assertThat(codes).containsExactly(25, 3, 27);
    }
}
