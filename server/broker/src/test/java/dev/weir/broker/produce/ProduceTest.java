package dev.weir.broker.produce;

import static dev.weir.broker.testing.Requests.only;
import static dev.weir.broker.testing.Requests.recordsOf;
import static dev.weir.broker.testing.Requests.valuesOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.Requests;
import dev.weir.broker.testing.TestBroker;
import dev.weir.log.sim.Batches;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ProduceTest {
    @TempDir
    static Path dataDir;

    private static TestBroker broker;

    private RawClient client;

    @BeforeAll
    static void start() {
        broker = TestBroker.start(dataDir);
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @BeforeEach
    void connect() {
        client = broker.connect();
    }

    private static Requests newTopic(String... config) {
        return Requests.forNewTopic(broker, "t" + Uuid.randomUuid(), 2, config);
    }

    private void assertRefused(Requests topic, PartitionProduceResponse answer, Errors error, String words) {
        assertThat(Errors.forCode(answer.errorCode())).isEqualTo(error);
        assertThat(answer.errorMessage()).contains(words);
        assertThat(answer.baseOffset()).isEqualTo(-1);
        assertThat(topic.offsetAt(client, -1)).as("records stored").isZero();
    }

    @Test
    void aNodeWithoutARegistrySaysWhyItCannotValidate() {
        Requests topic = newTopic("confluent.value.schema.validation=true");
        for (String value : List.of("plain", "\0\0\0\0\1a")) {
            assertRefused(
                    topic,
                    topic.send(client, 0, Batches.of(value)),
                    Errors.INVALID_RECORD,
                    "has confluent.value.schema.validation, but this node has no schema registry");
        }
    }

    @Test
    void everyVersionOfProduceIsReadByEveryVersionOfFetch() {
        Requests topic = newTopic();
        List<String> values = new ArrayList<>();
        for (int version = 3; version <= 13; version++) {
            var request = topic.produce(0, Batches.of("v" + version));
            assertThat(only(client.call(request, version, ProduceResponseData.class))
                            .baseOffset())
                    .isEqualTo(values.size());
            values.add("v" + version);
        }
        for (int version = 4; version <= 18; version++) {
            var response =
                    client.call(topic.fetch(Requests.at(0, 0), Requests.at(9, 0)), version, FetchResponseData.class);
            var partitions = Requests.partitionsOf(response);
            assertThat(valuesOf(partitions.get(0))).isEqualTo(values);
            assertThat(partitions.get(0).highWatermark()).isEqualTo(11);
            assertThat(partitions.get(1).errorCode()).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
            assertThat(partitions.get(1).highWatermark()).isEqualTo(-1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBatchIsStoredAsSentApartFromItsPlace(CompressionType codec) {
        Requests topic = newTopic();
        ByteBuffer batch = Batches.of(codec, List.of(Batches.record(7, "a".repeat(500)), Batches.record(3, "b")));
        topic.send(client, 0, batch.duplicate());

        ByteBuffer stored = ((MemoryRecords) topic.read(client, 0, 1).records()).buffer();
        assertThat(stored.position(16)).isEqualTo(batch.position(16));
    }

    private static ByteBuffer tinyUntilDecompressed() {
        return Batches.of(CompressionType.ZSTD, List.of(Batches.record(7, "a".repeat(1_000_000))));
    }

    @Test
    void recompressionMayNotMakeARequestHuge() {
        Requests topic = newTopic("compression.type=uncompressed");
        ByteBuffer batch = tinyUntilDecompressed();
        ProduceRequestData request = topic.produce(0, batch.duplicate());
        request.topicData()
                .iterator()
                .next()
                .setPartitionData(IntStream.range(0, 40)
                        .mapToObj(unused -> new ProduceRequestData.PartitionProduceData()
                                .setRecords(MemoryRecords.readableRecords(batch.duplicate())))
                        .toList());

        var answers = client.call(request, Requests.PRODUCE_VERSION, ProduceResponseData.class)
                .responses()
                .iterator()
                .next()
                .partitionResponses();

        assertThat(topic.offsetAt(client, -1)).isEqualTo(34);
        assertThat(answers.subList(34, 40)).allSatisfy(answer -> {
            assertThat(Errors.forCode(answer.errorCode())).isEqualTo(Errors.MESSAGE_TOO_LARGE);
            assertThat(answer.errorMessage()).contains("grows by more than 32 MiB");
        });
    }

    @Test
    void pipelinedRequestsThatGrowPastAConnectionsMemoryAllGetTheirTurn() {
        Requests topic = newTopic("compression.type=uncompressed");
        ByteBuffer batch = tinyUntilDecompressed();
        var together = new ByteArrayOutputStream();
        for (int i = 0; i < 80; i++) {
            together.writeBytes(
                    client.frameAwaitingReply(topic.produce(0, batch.duplicate()), Requests.PRODUCE_VERSION));
        }
        client.sendBytes(together.toByteArray());

        for (int i = 0; i < 80; i++) {
            assertThat(only(client.receive(ProduceResponseData.class)).baseOffset())
                    .isEqualTo(i);
        }
    }

    @Test
    void logAppendTimeReplacesTheProducersTimestamps() {
        Requests topic = newTopic("message.timestamp.type=LogAppendTime");
        long before = System.currentTimeMillis();
        var answer = topic.send(
                client,
                0,
                Batches.of(CompressionType.GZIP, List.of(Batches.record(1, "a"), Batches.record(Long.MAX_VALUE, "b"))));

        assertThat(answer.logAppendTimeMs()).isBetween(before, System.currentTimeMillis());
        assertThat(recordsOf(topic.read(client, 0, 0)))
                .extracting(Batches.Stored::timestamp)
                .containsExactly(answer.logAppendTimeMs(), answer.logAppendTimeMs());
        assertThat(topic.offsetAt(client, before)).isZero();
    }

    @Test
    void aBadCrcStoresNothing() {
        Requests topic = newTopic();
        ByteBuffer batch = Batches.of("value");
        batch.put(batch.limit() - 2, (byte) '!');

        assertRefused(topic, topic.send(client, 0, batch), Errors.CORRUPT_MESSAGE, "CRC");
    }

    @Test
    void anOversizedBatchStoresNothing() {
        Requests topic = newTopic("max.message.bytes=200");

        assertRefused(
                topic,
                topic.send(client, 0, Batches.of("x".repeat(200))),
                Errors.MESSAGE_TOO_LARGE,
                "max.message.bytes of 200");
    }

    @Test
    void aBatchLargerThanEveryBufferIsStoredWhole() {
        Requests topic = newTopic("max.message.bytes=50000000");
        String value = "0123456789".repeat(3_000_000);
        topic.send(client, 0, Batches.of(value));

        assertThat(valuesOf(topic.read(client, 0, 0)).equals(List.of(value))).isTrue();
    }

    @Test
    void aCompactedTopicNamesTheRecordsThatHaveNoKey() {
        Requests topic = newTopic("cleanup.policy=compact");
        var records =
                List.of(Batches.record(1, "keyed"), new SimpleRecord(1, new byte[1]), new SimpleRecord(1, new byte[1]));
        var answer = topic.send(client, 0, Batches.of(CompressionType.LZ4, records));

        assertRefused(topic, answer, Errors.INVALID_RECORD, "without a key");
        assertThat(answer.recordErrors()).map(error -> error.batchIndex()).containsExactly(1, 2);
    }

    @Test
    void aTimestampMoreThanAnHourAheadIsRefused() {
        Requests topic = newTopic();
        var records = List.of(Batches.record(System.currentTimeMillis() + 7_200_000, "early"));

        assertRefused(
                topic,
                topic.send(client, 0, Batches.of(CompressionType.NONE, records)),
                Errors.INVALID_TIMESTAMP,
                "message.timestamp.after.max.ms");
    }

    @Test
    void otherRefusalsHaveKafkasCodes() {
        Requests topic = newTopic();
        BiFunction<ProduceRequestData, Integer, Errors> errorOf = (request, version) -> Errors.forCode(
                only(client.call(request, version, ProduceResponseData.class)).errorCode());
        ByteBuffer one = Batches.of("v");
        ByteBuffer two = ByteBuffer.allocate(2 * one.limit())
                .put(one.duplicate())
                .put(one.duplicate())
                .flip();
        ByteBuffer zstd = Batches.of(CompressionType.ZSTD, List.of(Batches.record(1, "v")));
        ByteBuffer transactional = MemoryRecords.withTransactionalRecords(
                        Compression.NONE, 1, (short) 0, 0, Batches.record(1, "v"))
                .buffer();
        Requests unknown = new Requests("unknown", Uuid.randomUuid());

        assertThat(errorOf.apply(topic.produce(0, one).setAcks((short) 2), 12)).isEqualTo(Errors.INVALID_REQUIRED_ACKS);
        assertThat(errorOf.apply(topic.produce(2, one), 13)).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(errorOf.apply(unknown.produce(0, one), 12)).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(errorOf.apply(unknown.produce(0, one), 13)).isEqualTo(Errors.UNKNOWN_TOPIC_ID);
        assertThat(errorOf.apply(new Requests("__consumer_offsets", Uuid.ZERO_UUID).produce(0, one), 12))
                .isEqualTo(Errors.INVALID_TOPIC_EXCEPTION);
        assertThat(errorOf.apply(topic.produce(0, two), 12)).isEqualTo(Errors.INVALID_RECORD);
        assertThat(errorOf.apply(topic.produce(0, ByteBuffer.allocate(0)), 12)).isEqualTo(Errors.INVALID_RECORD);
        assertThat(errorOf.apply(topic.produce(0, zstd), 6)).isEqualTo(Errors.UNSUPPORTED_COMPRESSION_TYPE);
        assertThat(errorOf.apply(topic.produce(0, transactional), 11))
                .isEqualTo(Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED);
        assertThat(topic.offsetAt(client, -1)).isZero();
    }

    @Test
    void pipelinedRequestsKeepTheirOrderAcrossShardsAndAreSeenByTheNextRequest() {
        Requests topic = newTopic();
        for (int i = 0; i < 3000; i++) {
            client.send(topic.produce(i % 2, Batches.of("v" + i)), Requests.PRODUCE_VERSION);
        }
        client.send(topic.fetch(Requests.at(0, 1499), Requests.at(1, 1499)), Requests.FETCH_VERSION);

        for (int i = 0; i < 3000; i++) {
            assertThat(only(client.receive(ProduceResponseData.class)).baseOffset())
                    .isEqualTo(i / 2);
        }
        assertThat(Requests.partitionsOf(client.receive(FetchResponseData.class)))
                .flatExtracting(Requests::valuesOf)
                .containsExactly("v2998", "v2999");
    }

    @Test
    void acksZeroGetsNoReplyAndAnErrorClosesTheConnection() {
        Requests topic = newTopic();
        client.sendExpectingNoReply(topic.produce(0, Batches.of("v")).setAcks((short) 0), 12);
        assertThat(topic.offsetAt(client, -1)).isEqualTo(1);

        client.sendExpectingNoReply(topic.produce(7, Batches.of("v")).setAcks((short) 0), 12);
        assertThat(client.isClosedByBroker()).isTrue();
    }

    @Test
    void whatAcksZeroSentBeforeClosingIsStored() throws IOException {
        Requests topic = newTopic();
        try (RawClient hasty = broker.connect()) {
            for (int i = 0; i < 3000; i++) {
                hasty.sendExpectingNoReply(
                        topic.produce(0, Batches.of("x".repeat(i % 100 == 0 ? 500_000 : 9)))
                                .setAcks((short) 0),
                        12);
            }
        }
        Awaitility.await().atMost(Duration.ofSeconds(30)).until(() -> topic.offsetAt(client, -1) == 3000);
    }

    @Test
    void onlyAProducerOlderThanADeletionMayStartInMidSequence() {
        LongSupplier newProducer = () -> client.call(
                        new InitProducerIdRequestData().setTransactionalId(null), 4, InitProducerIdResponseData.class)
                .producerId();
        long older = newProducer.getAsLong();
        TestBroker.get(broker.admin().deleteTopics(List.of(newTopic().topic())).all());
        long newer = newProducer.getAsLong();
        Requests topic = newTopic();

        assertRefused(
                topic,
                topic.send(client, 0, Batches.idempotent(newer, 0, 302, "v")),
                Errors.UNKNOWN_PRODUCER_ID,
                "sequence 0");
        assertThat(topic.send(client, 0, Batches.idempotent(older, 0, 302, "v")).baseOffset())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource({"30000, 0", "18000, 1300"})
    void aCommitThatWouldBeHugeToStoreIsRefused(int groupIdLength, int metadataCharacters) {
        Requests topic = Requests.forNewTopic(broker, "wide" + groupIdLength, 200);
        // Each of these characters takes three bytes.
        String metadata = "€".repeat(metadataCharacters);
        var partitions = IntStream.range(0, 200)
                .mapToObj(index -> new OffsetCommitRequestData.OffsetCommitRequestPartition()
                        .setPartitionIndex(index)
                        .setCommittedMetadata(metadata))
                .toList();
        var request = new OffsetCommitRequestData()
                .setGroupId("g".repeat(groupIdLength))
                .setTopics(List.of(new OffsetCommitRequestData.OffsetCommitRequestTopic()
                        .setName(topic.topic())
                        .setPartitions(partitions)));

        assertThat(client.call(request, 8, OffsetCommitResponseData.class)
                        .topics()
                        .get(0)
                        .partitions())
                .hasSize(200)
                .allMatch(partition -> partition.errorCode() == Errors.INVALID_COMMIT_OFFSET_SIZE.code());
    }

    @Test
    void aStockProducerCarriesOnIntoARecreatedTopic() {
        broker.createTopic("again", 1);
        KafkaProducer<String, String> producer = broker.producer();
        TestBroker.get(producer.send(new ProducerRecord<>("again", "old")));
        TestBroker.get(broker.admin().deleteTopics(List.of("again")).all());
        Requests topic = Requests.forNewTopic(broker, "again", 1);
        TestBroker.get(producer.send(new ProducerRecord<>("again", "new")));

        assertThat(valuesOf(topic.read(client, 0, 0))).containsExactly("new");
    }
}
