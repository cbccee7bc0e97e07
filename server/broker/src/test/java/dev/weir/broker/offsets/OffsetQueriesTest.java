package dev.weir.broker.offsets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.Requests;
import dev.weir.broker.testing.TestBroker;
import dev.weir.log.sim.Batches;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderPartition;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderTopic;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.CompressionType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** ListOffsets and OffsetForLeaderEpoch, over a log with two records in epoch 1 and one in epoch 2. */
class OffsetQueriesTest {
    @TempDir
    static Path dataDir;

    private static TestBroker broker;
    private static RawClient client;
    private static Requests topic;

    @BeforeAll
    static void writeInTwoEpochs() {
        broker = TestBroker.start(dataDir);
        topic = Requests.forNewTopic(broker, "events", 1);
        topic.send(
                broker.connect(),
                0,
                Batches.of(CompressionType.LZ4, List.of(Batches.record(100, "a"), Batches.record(300, "b"))));
        broker.restart();
        client = broker.connect();
        topic.send(client, 0, Batches.of(CompressionType.NONE, List.of(Batches.record(200, "c"))));
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @ParameterizedTest
    @CsvSource({
        "-1, 1, 3, -1, 2",
        "-2, 1, 0, -1, 1",
        "-3, 7, 1, 300, 1",
        "-4, 8, 0, -1, 1",
        "-5, 9, -1, -1, -1",
        "-6, 11, -1, -1, -1",
        "-7, 12, -1, -1, -1",
        "0, 1, 0, 100, 1",
        "101, 1, 1, 300, 1",
        "301, 1, -1, -1, -1"
    })
    void eachQueryIsAnsweredFromTheVersionThatBroughtIt(
            long query, int firstVersion, long offset, long timestamp, int epoch) {
        for (int version = 1; version <= 11; version++) {
            var answer = topic.listOffset(client, 0, query, version);
            if (version < firstVersion) {
                assertThat(answer.errorCode()).isEqualTo(Errors.UNSUPPORTED_VERSION.code());
            } else {
                assertThat(List.<Number>of(
                                answer.errorCode(), answer.offset(), answer.timestamp(), answer.leaderEpoch()))
                        .containsExactly((short) 0, offset, timestamp, version >= 4 ? epoch : -1);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "2, 0, NONE, 0, 0",
        "2, 1, NONE, 1, 2",
        "-1, 2, NONE, 2, 3",
        "2, 3, NONE, -1, -1",
        "1, 1, FENCED_LEADER_EPOCH, -1, -1",
        "3, 1, UNKNOWN_LEADER_EPOCH, -1, -1"
    })
    void anEpochEndsWhereTheNextBegins(int current, int asked, Errors error, int epoch, long endOffset) {
        for (int version = 2; version <= 4; version++) {
            var request = new OffsetForLeaderEpochRequestData();
            var partition = new OffsetForLeaderPartition()
                    .setCurrentLeaderEpoch(current)
                    .setLeaderEpoch(asked);
            request.topics().add(new OffsetForLeaderTopic().setTopic("events").setPartitions(List.of(partition)));
            var answer = client.call(request, version, OffsetForLeaderEpochResponseData.class)
                    .topics()
                    .find("events")
                    .partitions()
                    .get(0);

            assertThat(List.<Number>of(answer.errorCode(), answer.leaderEpoch(), answer.endOffset()))
                    .containsExactly(error.code(), epoch, endOffset);
        }
    }

    @Test
    void aFetchIsFencedByEpochAndToldWhereItDiverged() {
        Function<FetchRequestData.FetchPartition, FetchResponseData.PartitionData> fetch =
                partition -> Requests.partitionsOf(
                                client.call(topic.fetch(partition).setMaxWaitMs(60_000), 12, FetchResponseData.class))
                        .get(0);

        assertThat(fetch.apply(Requests.at(0, 0).setCurrentLeaderEpoch(1)).errorCode())
                .isEqualTo(Errors.FENCED_LEADER_EPOCH.code());
        assertThat(fetch.apply(Requests.at(0, 0).setCurrentLeaderEpoch(3)).errorCode())
                .isEqualTo(Errors.UNKNOWN_LEADER_EPOCH.code());
        assertThat(fetch.apply(Requests.at(0, 9).setLastFetchedEpoch(1))
                        .divergingEpoch()
                        .endOffset())
                .isEqualTo(2);
        assertThat(Requests.valuesOf(fetch.apply(Requests.at(0, 2).setLastFetchedEpoch(1))))
                .containsExactly("c");
    }
}
