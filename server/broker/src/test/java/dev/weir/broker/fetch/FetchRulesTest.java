package dev.weir.broker.fetch;

import static dev.weir.broker.testing.Requests.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.Requests;
import dev.weir.nodesettings.FetchReadStrategy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kafka's rules for when a fetch is answered and with how much, on a fake clock. */
class FetchRulesTest {
    private static final int LONG_WAIT = 60_000;

    private FetchRig rig;
    private SimConnection client;
    private Requests topic;

    @BeforeEach
    void sixPartitions() throws IOException {
        use(new FetchRig(6));
    }

    private void use(FetchRig newRig) {
        rig = newRig;
        client = rig.connect(0);
        topic = rig.requests();
    }

    @AfterEach
    void closingFreesEverything() {
        client.close();
        rig.assertNothingIsHeld();
    }

    /** Each partition as "index:bytes", or "index:ERROR". */
    private static List<String> shapeOf(List<PartitionData> partitions) {
        return partitions.stream()
                .map(partition -> partition.partitionIndex() + ":"
                        + (partition.errorCode() == 0
                                ? partition.records().sizeInBytes()
                                : Errors.forCode(partition.errorCode()).name()))
                .toList();
    }

    private void openSessionAndPark() {
        client.fetchInSession(topic.fetch(rig.allAt(0)));
        assertThat(client.fetchInSession(topic.fetch().setMaxWaitMs(LONG_WAIT))).isNull();
    }

    @Test
    void aParkedFetchReadsNothingUntilItsDeadline() {
        openSessionAndPark();
        long reads = rig.stats.partitionReads();
        rig.simulation.advance(LONG_WAIT - 1);
        assertThat(client.isWaiting()).isTrue();

        rig.simulation.advance(1);
        assertThat(client.settled()).isEmpty();
        assertThat(client.fetchInSession(topic.fetch().setMaxWaitMs(500))).isNull();
        rig.simulation.advance(500);
        assertThat(client.settled()).isEmpty();
        assertThat(rig.stats.partitionReads()).isEqualTo(reads);
    }

    @Test
    void pollingReadsEveryPartitionOnItsTimerAndOnlyThen() throws IOException {
        use(new FetchRig(1, 6, FetchReadStrategy.POLLING, 10));
        openSessionAndPark();
        long reads = rig.stats.partitionReads();
        rig.simulation.advance(1000);
        assertThat(rig.stats.partitionReads() - reads).isEqualTo(6 * 100);

        rig.append(4, 300);
        assertThat(client.settled()).isNull();
        rig.simulation.advance(10);
        assertThat(shapeOf(client.settled())).containsExactly("4:300");
    }

    @Test
    void debouncingDelaysTheStartAndNotAWakeUp() throws IOException {
        use(new FetchRig(1, 6, FetchReadStrategy.NON_POLLING_WITH_DEBOUNCE, 10));
        rig.append(1, 300);
        assertThat(client.fetch(topic.fetch(at(1, 0)).setMaxWaitMs(LONG_WAIT))).isNull();
        rig.append(1, 200);
        rig.simulation.advance(10);
        assertThat(shapeOf(client.settled())).containsExactly("1:500");

        client.fetch(topic.fetch(at(1, 2)).setMaxWaitMs(LONG_WAIT));
        rig.simulation.advance(10);
        rig.append(1, 200);
        assertThat(shapeOf(client.settled())).containsExactly("1:200");
    }

    @Test
    void oneActivePartitionAmongTenThousandCostsWhatItCostsAlone() throws IOException {
        List<Long> costs = new ArrayList<>();
        for (int partitions : List.of(2, 10_000)) {
            use(new FetchRig(partitions));
            openSessionAndPark();
            long reads = rig.stats.partitionReads();
            for (int offset = 1; offset <= 5; offset++) {
                rig.append(1, 200);
                assertThat(shapeOf(client.settled())).containsExactly("1:200");
                client.fetchInSession(topic.fetch(at(1, offset)).setMaxWaitMs(LONG_WAIT));
            }
            costs.add(rig.stats.partitionReads() - reads);
        }
        assertThat(costs).containsExactly(10L, 10L);
    }

    @Test
    void theMinimumIsSummedOverShardsAndTheDeadlineReturnsWhatThereIs() {
        client.fetch(topic.fetch(at(0, 0), at(1, 0), at(2, 0)).setMinBytes(1000).setMaxWaitMs(LONG_WAIT));
        rig.append(2, 400);
        rig.append(1, 399);
        assertThat(client.settled()).isNull();
        rig.append(2, 201);
        assertThat(shapeOf(client.settled())).containsExactly("0:0", "1:399", "2:601");

        client.fetch(topic.fetch(at(1, 0)).setMinBytes(1000).setMaxWaitMs(500));
        rig.simulation.advance(500);
        assertThat(shapeOf(client.settled())).containsExactly("1:399");
    }

    @Test
    void aPartitionCountsForNoMoreThanItsOwnMaximumAndTheMinimumForNoMoreThanTheResponses() {
        IntStream.range(0, 4).forEach(i -> rig.append(1, 300));
        FetchRequestData request =
                topic.fetch(at(1, 0).setPartitionMaxBytes(700)).setMaxWaitMs(500);

        assertThat(shapeOf(client.fetch(request.setMinBytes(700)))).containsExactly("1:600");
        assertThat(client.fetch(request.setMinBytes(701))).isNull();
        rig.simulation.advance(500);
        assertThat(shapeOf(client.settled())).containsExactly("1:600");
        assertThat(shapeOf(client.fetch(request.setMinBytes(5000).setMaxBytes(400))))
                .containsExactly("1:300");
    }

    @Test
    void onlyTheFirstPartitionWithDataMayExceedTheLimits() {
        rig.append(1, 900);
        rig.append(1, 200);
        rig.append(2, 900);
        rig.append(3, 200);
        var partitions = Stream.of(0, 1, 2, 3).map(index -> at(index, 0).setPartitionMaxBytes(500));
        FetchRequestData request = topic.fetch(partitions.toArray(FetchRequestData.FetchPartition[]::new));

        assertThat(shapeOf(client.fetch(request))).containsExactly("0:0", "1:900", "2:0", "3:200");
        assertThat(shapeOf(client.fetch(request.setMaxBytes(0)))).containsExactly("0:0", "1:900", "2:0", "3:0");
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 30})
    void whileOthersHoldAllTheMemoryAFetchGetsOneBatch(int batches) {
        IntStream.range(0, batches).forEach(i -> rig.append(1, 300));
        FetchRequestData request = topic.fetch(at(1, 0)).setMinBytes(800).setMaxWaitMs(LONG_WAIT);

        rig.responses.acquire(FetchRig.RESPONSE_BYTES);
        assertThat(shapeOf(client.fetch(request))).containsExactly("1:300");
        rig.responses.release(FetchRig.RESPONSE_BYTES);
        assertThat(shapeOf(client.fetch(request))).containsExactly("1:" + 300 * batches);
    }

    @Test
    void inASessionPartitionsTakeTurns() {
        for (int i = 0; i < 60; i++) {
            rig.append(i % 6, 500);
        }
        List<Integer> served = new ArrayList<>();
        FetchRequestData request = topic.fetch(rig.allAt(0));
        for (int round = 0; round < 18; round++) {
            PartitionData withRecords = client
                    .fetchInSession(request.setMaxBytes(600).setMaxWaitMs(LONG_WAIT))
                    .stream()
                    .filter(partition -> partition.records().sizeInBytes() > 0)
                    .collect(Collectors.reducing((one, two) -> null))
                    .orElseThrow();
            served.add(withRecords.partitionIndex());
            request = topic.fetch(at(withRecords.partitionIndex(), round / 6 + 1));
        }
        assertThat(served).containsExactly(0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5);
    }

    @Test
    void anErrorOrNoWaitOrNoPartitionsIsAnsweredAtOnce() {
        assertThat(shapeOf(client.fetch(topic.fetch(at(0, 0), at(1, 5)).setMaxWaitMs(LONG_WAIT))))
                .containsExactly("0:0", "1:OFFSET_OUT_OF_RANGE");
        assertThat(shapeOf(client.fetch(topic.fetch(at(6, 0), at(1, 0)).setMaxWaitMs(LONG_WAIT))))
                .containsExactly("6:UNKNOWN_TOPIC_OR_PARTITION", "1:0");
        assertThat(shapeOf(client.fetch(topic.fetch(at(1, 0))))).containsExactly("1:0");
        assertThat(shapeOf(client.fetch(topic.fetch(at(1, 0)).setMinBytes(0).setMaxWaitMs(LONG_WAIT))))
                .containsExactly("1:0");
        assertThat(client.fetch(topic.fetch().setMaxWaitMs(LONG_WAIT))).isEmpty();
    }

    @Test
    void aDeleteThatPassesAParkedFetchWakesItAndNoDeletedRecordIsSent() {
        rig.append(1, 200);
        rig.append(1, 200);
        client.fetch(topic.fetch(at(1, 1)).setMinBytes(5000).setMaxWaitMs(LONG_WAIT));
        rig.delete(1, 1, () -> {});
        assertThat(client.settled()).isNull();

        rig.delete(1, 2, () -> {});
        assertThat(client.settled()).singleElement().satisfies(partition -> {
            assertThat(partition.errorCode()).isEqualTo(Errors.OFFSET_OUT_OF_RANGE.code());
            assertThat(partition.records().sizeInBytes()).isZero();
        });
    }

    @Test
    void aFetchAtTheEndStaysParkedThroughADeleteAndLearnsTheNewStart() {
        rig.append(1, 200);
        client.fetchInSession(topic.fetch(at(1, 1), at(2, 0)));
        client.fetchInSession(topic.fetch().setMaxWaitMs(500));
        rig.delete(1, 1, () -> {});
        assertThat(client.settled()).isNull();

        rig.simulation.advance(500);
        assertThat(client.settled()).extracting(PartitionData::logStartOffset).containsExactly(1L);
    }

    @Test
    void deletingTheTopicWakesTheFetchAndItsNameMayComeBack() {
        client.fetchInSession(topic.fetch(at(1, 0)));
        client.fetchInSession(topic.fetch().setMaxWaitMs(LONG_WAIT));
        SimConnection byId = rig.connect(2).usingTopicIds();
        byId.fetch(topic.fetch(at(1, 0)).setMaxWaitMs(LONG_WAIT));

        rig.deleteTopic();
        assertThat(shapeOf(client.settled())).containsExactly("1:UNKNOWN_TOPIC_OR_PARTITION");
        assertThat(shapeOf(byId.settled())).containsExactly("1:UNKNOWN_TOPIC_ID");
        rig.createTopic(2);
        rig.append(1, 300);
        assertThat(shapeOf(client.fetchInSession(topic.fetch()))).containsExactly("1:300");
        assertThat(shapeOf(byId.fetch(topic.fetch(at(1, 0))))).containsExactly("1:UNKNOWN_TOPIC_ID");
    }

    @Test
    void aLaneThatStopsWakesTheFetch() {
        openSessionAndPark();
        rig.disk.failSyncsOf(path -> true);
        rig.append(1, 200);

        assertThat(shapeOf(client.settled())).containsExactly("1:KAFKA_STORAGE_ERROR", "4:KAFKA_STORAGE_ERROR");
    }

    @Test
    void aSessionRepeatsWhatTheClientHasNotMovedPastAndDropsWhatItForgets() {
        openSessionAndPark();
        rig.append(1, 200);
        assertThat(shapeOf(client.settled())).containsExactly("1:200");
        assertThat(shapeOf(client.fetchInSession(topic.fetch()))).containsExactly("1:200");

        var forgotten = new FetchRequestData.ForgottenTopic().setTopic("events").setPartitions(List.of(1));
        assertThat(client.fetchInSession(topic.fetch().setForgottenTopicsData(List.of(forgotten))))
                .isEmpty();
        assertThat(rig.stats.cursors()).isEqualTo(5);
    }

    @Test
    void aWrongSessionIsRefusedAndAnIdleOneEnds() {
        client.fetchInSession(topic.fetch(at(1, 0)));
        int id = client.response().sessionId();
        BiFunction<Integer, Integer, Errors> errorOf = (sessionId, epoch) -> {
            client.fetch(topic.fetch().setSessionId(sessionId).setSessionEpoch(epoch));
            return Errors.forCode(client.response().errorCode());
        };

        assertThat(errorOf.apply(id + 1, 1)).isEqualTo(Errors.FETCH_SESSION_ID_NOT_FOUND);
        assertThat(errorOf.apply(id, 2)).isEqualTo(Errors.INVALID_FETCH_SESSION_EPOCH);
        assertThat(errorOf.apply(id, 1)).isEqualTo(Errors.NONE);
        client.usingTopicIds();
        assertThat(errorOf.apply(id, 2)).isEqualTo(Errors.FETCH_SESSION_TOPIC_ID_ERROR);
        rig.simulation.advance(240_000);
        assertThat(errorOf.apply(id, 2)).isEqualTo(Errors.FETCH_SESSION_ID_NOT_FOUND);
    }

    @Test
    void withNoSlotLeftAFetchIsServedWithoutASession() throws IOException {
        use(new FetchRig(1, 6, FetchReadStrategy.NON_POLLING, 0));
        rig.append(1, 200);

        assertThat(shapeOf(client.fetchInSession(topic.fetch(at(1, 0))))).containsExactly("1:200");
        assertThat(client.hasSession()).isFalse();
    }
}
