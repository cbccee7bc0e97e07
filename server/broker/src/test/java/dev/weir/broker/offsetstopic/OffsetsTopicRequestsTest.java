package dev.weir.broker.offsetstopic;

import static dev.weir.broker.catalog.InternalTopics.OFFSETS;
import static dev.weir.broker.catalog.InternalTopics.OFFSETS_ID;
import static dev.weir.broker.testing.TestBroker.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.Requests;
import dev.weir.broker.testing.TestBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OffsetsTopicRequestsTest {
    private final Requests offsets = new Requests(OFFSETS, OFFSETS_ID.toUuid());
    private TestBroker broker;
    private RawClient client;

    @BeforeEach
    void start(@TempDir Path dataDir) {
        broker = TestBroker.start(dataDir, "enable_sasl=true", "bootstrap_user=admin:admin");
        broker.createTopic("t", 50);
        client = broker.connectAs("admin");
    }

    @AfterEach
    void stop() {
        broker.close();
    }

    private void commit(int partitions) {
        get(broker.admin()
                .alterConsumerGroupOffsets(
                        "g",
                        IntStream.range(0, partitions)
                                .boxed()
                                .collect(Collectors.toMap(
                                        index -> new TopicPartition("t", index), OffsetAndMetadata::new)))
                .all());
    }

    private FetchResponseData.PartitionData fetch(RawClient from, FetchRequestData request, int version) {
        return Requests.partitionsOf(from.call(request, version, FetchResponseData.class))
                .get(0);
    }

    @Test
    void readingNeedsTheRightToReadThatTopicByNameOrById() {
        commit(1);
        broker.createUser("eve");
        RawClient eve = broker.connectAs("eve");
        for (int version : List.of(12, 18)) {
            broker.setAcls("ALLOW User:eve ALL GROUP g", "ALLOW User:eve ALL TOPIC t");
            assertThat(fetch(eve, offsets.fetch(Requests.at(0, 0)), version).errorCode())
                    .isEqualTo(Errors.TOPIC_AUTHORIZATION_FAILED.code());
            assertThat(offsets.listOffset(eve, 0, -1, 11).errorCode())
                    .isEqualTo(Errors.TOPIC_AUTHORIZATION_FAILED.code());

            broker.setAcls("ALLOW User:eve READ TOPIC " + OFFSETS);
            assertThat(Requests.recordsOf(fetch(eve, offsets.fetch(Requests.at(0, 0)), version)))
                    .hasSize(1);
        }
    }

    @Test
    void aWaitingFetchIsAnsweredByACommit() {
        long end = offsets.offsetAt(client, -1);
        client.send(offsets.fetch(Requests.at(0, end)).setMaxWaitMs(600_000), 12);
        commit(1);
        assertThat(Requests.partitionsOf(client.receive(FetchResponseData.class))
                        .get(0)
                        .highWatermark())
                .isEqualTo(end + 1);
    }

    @Test
    void aFetchKeepsToItsLimitButAlwaysGetsOneRecord() {
        commit(50);
        assertThat(Requests.recordsOf(
                        fetch(client, offsets.fetch(Requests.at(0, 0).setPartitionMaxBytes(1)), 12)))
                .hasSize(1);
        var some = fetch(client, offsets.fetch(Requests.at(0, 0)).setMaxBytes(1000), 12);
        assertThat(some.records().sizeInBytes()).isBetween(800, 1000);
        assertThat(Requests.recordsOf(offsets.read(client, 0, 0))).hasSize(50);
        assertThat(offsets.read(client, 0, some.highWatermark() + 1).errorCode())
                .isEqualTo(Errors.OFFSET_OUT_OF_RANGE.code());
        assertThat(offsets.read(client, 1, 0).errorCode()).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
    }

    @Test
    void withNoGroupsThereIsStillARecordBeforeTheEnd() {
        assertThat(((MemoryRecords) offsets.read(client, 0, 0).records()).records())
                .singleElement()
                .matches(record -> record.offset() == offsets.offsetAt(client, -1) - 1 && !record.hasValue());
    }

    @Test
    void commitsAreFoundByTheirTime() {
        broker.stopClock();
        commit(2);
        long second = offsets.offsetAt(client, -1);
        broker.advanceClock(Duration.ofSeconds(5));
        commit(1);

        assertThat(offsets.offsetAt(client, -2)).isZero();
        assertThat(offsets.offsetAt(client, 1)).isEqualTo(second - 2);
        assertThat(offsets.offsetAt(client, broker.now().toEpochMilli())).isEqualTo(second);
        assertThat(offsets.offsetAt(client, -3)).isEqualTo(second);
        assertThat(offsets.offsetAt(client, broker.now().toEpochMilli() + 1)).isEqualTo(-1);
    }

    @Test
    void itIsListedInItsPlaceAmongTheNames() {
        List.of("A", "B", "z").forEach(name -> broker.createTopic(name, 1));
        assertThat(client.call(new DescribeTopicPartitionsRequestData(), 0, DescribeTopicPartitionsResponseData.class)
                        .topics())
                .extracting(topic -> topic.name())
                .containsExactly("A", "B", OFFSETS, "t", "z");
    }

    @Test
    void everyChangeIsRefusedWithTheReason() {
        List<Runnable> changes = List.of(
                () -> get(broker.admin().deleteTopics(List.of(OFFSETS)).all()),
                () -> get(broker.admin()
                        .deleteTopics(TopicCollection.ofTopicIds(List.of(OFFSETS_ID.toUuid())))
                        .all()),
                () -> get(broker.admin()
                        .createPartitions(Map.of(OFFSETS, NewPartitions.increaseTo(9)))
                        .all()),
                () -> broker.alter(new ConfigResource(ConfigResource.Type.TOPIC, OFFSETS), "retention.ms=1000"));
        changes.forEach(change -> assertThatThrownBy(change::run)
                .isInstanceOf(InvalidTopicException.class)
                .hasMessageContaining("can only be read"));
    }
}
