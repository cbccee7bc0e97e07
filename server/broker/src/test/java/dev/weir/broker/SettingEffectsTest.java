package dev.weir.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.broker.fetch.FetchStats;
import dev.weir.broker.stats.FileRole;
import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.Requests;
import dev.weir.broker.testing.TestBroker;
import dev.weir.lag.FigureValue;
import dev.weir.log.lane.DamageCounts;
import dev.weir.log.memory.StateKind;
import dev.weir.nodesettings.DynamicSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.requests.FetchResponse;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each dynamic setting changes what a running broker does, also for topics, connections and timers that are older than the change. */
class SettingEffectsTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final String DAY = "86400000";
    private static final long EARLIEST = -2;

    @TempDir
    Path directory;

    private TestBroker broker;
    private RawClient client;
    private Requests topic;

    private void start(String... settings) {
        broker = TestBroker.start(directory, settings);
        topic = Requests.forNewTopic(broker, "t", 1, "segment.bytes=1024");
        client = broker.connect();
    }

    @AfterEach
    void stop() {
        broker.close();
    }

    private void set(String... changes) {
        broker.alter(DynamicSettings.EVERY_NODE, changes);
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .pollInSameThread()
                .untilAsserted(assertion);
    }

    private Errors write(int bytes) {
        var record = new SimpleRecord(System.currentTimeMillis(), new byte[1], new byte[bytes]);
        return Errors.forCode(topic.send(
                        client,
                        0,
                        MemoryRecords.withRecords(Compression.NONE, record).buffer())
                .errorCode());
    }

    private void writeSegments(int count) {
        for (int i = 0; i < count; i++) {
            assertThat(write(600)).isEqualTo(Errors.NONE);
        }
    }

    private FetchResponseData fetch(FetchRequestData request) {
        return client.call(request, Requests.FETCH_VERSION, FetchResponseData.class);
    }

    private List<Long> fetchedOffsets() {
        var partition = fetch(topic.fetch(Requests.at(0, 0)))
                .responses()
                .get(0)
                .partitions()
                .get(0);
        List<Long> offsets = new ArrayList<>();
        FetchResponse.recordsOrFail(partition).records().forEach(record -> offsets.add(record.offset()));
        return offsets;
    }

    private static MetadataResponseData.MetadataResponseTopic ask(RawClient connection, String name) {
        var request = new MetadataRequestData()
                .setTopics(List.of(new MetadataRequestData.MetadataRequestTopic().setName(name)));
        return connection.call(request, 12, MetadataResponseData.class).topics().find(name);
    }

    private long syncsOf(FileRole role) {
        return LongStream.of(broker.broker().stats().syncsOf(role).counts()).sum();
    }

    @Test
    void topicsAreCreatedAsTheSettingsNowSay() {
        start("auto_create_topics_enabled=false");
        assertThat(ask(client, "a").errorCode()).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());

        set("auto_create_topics_enabled=true", "default_topic_partitions=5");
        assertThat(ask(client, "a").partitions()).hasSize(5);

        set("default_topic_replications=3");
        assertThat(ask(client, "b").errorCode()).isEqualTo(Errors.INVALID_REPLICATION_FACTOR.code());
    }

    @Test
    void automaticCreationThatIsSwitchedOnStillNeedsTheRight() {
        start("auto_create_topics_enabled=false", "enable_sasl=true", "bootstrap_user=root:secret");
        broker.createUser("ada");
        broker.setAcls("ALLOW User:ada DESCRIBE TOPIC *", "ALLOW User:ada CREATE TOPIC hers");
        RawClient ada = broker.connectAs("ada");

        set("auto_create_topics_enabled=true");

        assertThat(ask(ada, "other").errorCode()).isEqualTo(Errors.TOPIC_AUTHORIZATION_FAILED.code());
        assertThat(ask(ada, "hers").partitions()).hasSize(1);
    }

    @Test
    void writesStopWaitingForSyncs() {
        start();
        long before = syncsOf(FileRole.JOURNAL);
        IntStream.range(0, 50).forEach(i -> write(1));
        assertThat(syncsOf(FileRole.JOURNAL) - before).isGreaterThanOrEqualTo(50);

        set("write_caching_default=true");
        before = syncsOf(FileRole.JOURNAL);
        IntStream.range(0, 50).forEach(i -> assertThat(write(1)).isEqualTo(Errors.NONE));
        assertThat(syncsOf(FileRole.JOURNAL) - before).isLessThan(25);
    }

    @Test
    void retentionFollowsAndSparesATopicWithItsOwn() {
        start("log_retention_check_interval_ms=" + DAY);
        Requests own = Requests.forNewTopic(broker, "own", 1, "retention.ms=-1", "retention.bytes=-1");
        own.send(
                client,
                0,
                MemoryRecords.withRecords(Compression.NONE, new SimpleRecord(new byte[1]))
                        .buffer());
        writeSegments(10);

        set("log_retention_bytes=3000", "log_retention_check_interval_ms=10");
        eventually(() -> assertThat(topic.offsetAt(client, EARLIEST)).isBetween(1L, 8L));

        set("log_retention_ms=1");
        eventually(() -> assertThat(topic.offsetAt(client, EARLIEST)).isEqualTo(10));
        assertThat(own.offsetAt(client, EARLIEST)).isZero();
    }

    @Test
    void aShorterRetentionInTheNodesFileIsNeverAppliedAtAStart() {
        broker = TestBroker.start(directory, "log_retention_ms=1", "log_retention_check_interval_ms=1");
        set("log_retention_ms=-1");
        topic = Requests.forNewTopic(broker, "t", 1);
        client = broker.connect();
        write(1);

        broker.restart();
        client = broker.connect();

        await().during(Duration.ofMillis(300)).until(() -> topic.offsetAt(client, EARLIEST) == 0);
        set("log_retention_ms");
        eventually(() -> assertThat(topic.offsetAt(client, EARLIEST)).isEqualTo(1));
    }

    @Test
    void compactionRunsSooner() {
        start("log_compaction_interval_ms=" + DAY);
        topic = Requests.forNewTopic(broker, "keys", 1, "segment.bytes=1024", "cleanup.policy=compact");
        writeSegments(6);
        assertThat(fetchedOffsets()).startsWith(0L);

        set("log_compaction_interval_ms=10");
        eventually(() -> assertThat(fetchedOffsets()).isNotEmpty().doesNotContain(0L));
    }

    @Test
    void aFloorThatFillsTheDiskCanBeTakenBack() {
        start();
        set("storage_min_free_bytes=" + Long.MAX_VALUE / 4);
        assertThat(write(1)).isEqualTo(Errors.KAFKA_STORAGE_ERROR);

        broker.restart();
        client = broker.connect();
        assertThat(write(1)).isEqualTo(Errors.KAFKA_STORAGE_ERROR);

        set("storage_min_free_bytes");
        eventually(() -> assertThat(write(1)).isEqualTo(Errors.NONE));
    }

    @Test
    void aLowerThresholdStartsACheckpointAndWritesGoOn() {
        start();
        writeSegments(50);
        assertThat(syncsOf(FileRole.SEGMENT)).isZero();

        set("journal_checkpoint_bytes=4096");
        eventually(() -> assertThat(syncsOf(FileRole.SEGMENT)).isPositive());
        writeSegments(10);
    }

    @Test
    void theScrubberGivesUpItsOldWaits() throws IOException {
        start("journal_checkpoint_bytes=4096", "storage_scrub_bytes_per_second=1024");
        writeSegments(20);
        Callable<List<Path>> segments = () -> {
            try (Stream<Path> files = Files.walk(directory)) {
                return files.filter(file -> file.toString().endsWith(".log")
                                && file.toFile().length() > 600)
                        .toList();
            }
        };
        for (Path file : await().atMost(PATIENCE)
                .ignoreExceptions()
                .until(segments, files -> files.size() >= 3)
                .subList(0, 3)) {
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
                channel.write(ByteBuffer.wrap(new byte[] {1}), 300);
            }
        }
        DamageCounts counts = broker.broker().stats().damage();

        // Each segment takes half a minute at this rate.
        set("storage_scrub_interval_ms=100");
        await().during(Duration.ofMillis(2500)).until(() -> counts.found(DamageCounts.Subject.SEGMENT) <= 1);
        set("storage_scrub_bytes_per_second=100000000");

        eventually(() -> assertThat(counts.found(DamageCounts.Subject.SEGMENT)).isEqualTo(3));
        assertThat(broker.broker().figures().damagedLanes()).isEqualTo(1);
    }

    @Test
    void producersAreForgottenSooner() {
        start("log_retention_check_interval_ms=10");
        TestBroker.get(broker.producer().send(new ProducerRecord<>("t", "a")));
        var partition = new TopicPartition("t", 0);
        Supplier<List<ProducerState>> producers = () -> TestBroker.get(
                        broker.admin().describeProducers(List.of(partition)).partitionResult(partition))
                .activeProducers();
        assertThat(producers.get()).hasSize(1);

        set("producer_id_expiration_ms=1");
        eventually(() -> assertThat(producers.get()).isEmpty());
    }

    @Test
    void theBudgetForStateShrinksAndGrows() {
        start();
        set("client_state_max_bytes=1048576");
        assertThatThrownBy(() -> broker.createTopic("wide", 1000)).hasMessageContaining("client_state_max_bytes");
        assertThat(broker.broker().budget().refusals(StateKind.TOPICS)).isPositive();

        set("client_state_max_bytes");
        broker.createTopic("wide", 1000);
        assertThat(ask(client, "wide").partitions()).hasSize(1000);
    }

    @Test
    void sizeLimitsBindOpenConnections() {
        start();
        assertThat(write(5000)).isEqualTo(Errors.NONE);
        set("kafka_batch_max_bytes=4000");
        assertThat(write(5000)).isEqualTo(Errors.MESSAGE_TOO_LARGE);

        RawClient wide = broker.connect();
        var many = new DescribeGroupsRequestData().setGroups(Collections.nCopies(101, "g"));
        assertThat(wide.call(many, 5, DescribeGroupsResponseData.class).groups())
                .isNotEmpty();
        set("kafka_request_max_elements=100", "kafka_request_max_bytes=4000");
        wide.send(many, 5);
        assertThat(wide.isClosedByBroker()).isTrue();
        assertThatThrownBy(() -> write(5000)).isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void aConnectionThatIsIdleAlreadyIsClosed() {
        start();
        write(1);
        set("kafka_connection_idle_ms=500");
        assertThat(client.isClosedByBroker()).isTrue();
    }

    @Test
    void loginsGetLessTime() {
        start("enable_sasl=true", "bootstrap_user=root:secret", "kafka_handshake_timeout_ms=" + DAY);
        set("kafka_handshake_timeout_ms=100");
        assertThat(broker.connect().isClosedByBroker()).isTrue();
    }

    @Test
    void connectionsAreLimited() {
        start();
        write(1);
        set("kafka_connections_max=1");
        assertThat(broker.connect().isClosedByBroker()).isTrue();
        assertThat(write(1)).isEqualTo(Errors.NONE);
    }

    @Test
    void connectionsOfAnAddressAreLimited() {
        start();
        write(1);
        set("kafka_connections_max_per_ip=1");
        assertThat(broker.connect().isClosedByBroker()).isTrue();
    }

    @Test
    void fetchesGetSmaller() {
        start();
        topic = Requests.forNewTopic(broker, "large", 1);
        writeSegments(5);
        assertThat(fetchedOffsets()).hasSize(5);

        set("fetch_max_bytes=1024");
        assertThat(fetchedOffsets()).hasSize(1);
    }

    @Test
    void fetchesWaitInAnotherWay() {
        start();
        FetchStats stats = broker.broker().fetchStats();
        fetch(topic.fetch(Requests.at(0, 0)).setMaxWaitMs(200));
        assertThat(stats.partitionReads()).isLessThan(4);

        set("fetch_read_strategy=polling");
        fetch(topic.fetch(Requests.at(0, 0)).setMaxWaitMs(500));
        assertThat(stats.partitionReads()).isGreaterThan(10);

        write(1);
        set("fetch_read_strategy=non_polling_with_debounce", "fetch_reads_debounce_timeout=400");
        long began = System.nanoTime();
        fetch(topic.fetch(Requests.at(0, 0)).setMaxWaitMs(20_000));
        assertThat(Duration.ofNanos(System.nanoTime() - began))
                .isBetween(Duration.ofMillis(390), Duration.ofSeconds(15));
    }

    @Test
    void aConsumerCarriesOnWhileItsSessionIsEnded() {
        start("fetch_read_strategy=polling");
        var consumer = broker.consumer();
        consumer.assign(List.of(new TopicPartition("t", 0)));
        Runnable roundTrip = () -> {
            write(1);
            assertThat(consumer.poll(PATIENCE).count()).isEqualTo(1);
        };
        roundTrip.run();
        set("fetch_read_strategy=non_polling");
        roundTrip.run();
        roundTrip.run();
        assertThat(broker.broker().fetchStats().sessions()).isEqualTo(1);

        set("fetch_session_cache_slots=0");
        roundTrip.run();
        roundTrip.run();
        assertThat(broker.broker().fetchStats().sessions()).isZero();
    }

    private JoinGroupResponseData join(String group, String member, int sessionMillis) {
        var request = new JoinGroupRequestData()
                .setGroupId(group)
                .setMemberId(member)
                .setProtocolType("test")
                .setSessionTimeoutMs(sessionMillis)
                .setRebalanceTimeoutMs(20_000);
        request.protocols().add(new JoinGroupRequestData.JoinGroupRequestProtocol().setName("any"));
        return client.call(request, 3, JoinGroupResponseData.class);
    }

    private Errors errorOfJoin(String group, int sessionMillis) {
        return Errors.forCode(join(group, "", sessionMillis).errorCode());
    }

    @Test
    void groupsGetOtherLimits() {
        start("shards=1");
        assertThat(errorOfJoin("a", 5000)).isEqualTo(Errors.INVALID_SESSION_TIMEOUT);
        assertThat(errorOfJoin("a", 60_000)).isEqualTo(Errors.NONE);

        set("group_min_session_timeout_ms=5000", "group_max_session_timeout_ms=50000", "group_max_size=1");
        assertThat(errorOfJoin("b", 60_000)).isEqualTo(Errors.INVALID_SESSION_TIMEOUT);
        assertThat(errorOfJoin("b", 5000)).isEqualTo(Errors.NONE);
        assertThat(errorOfJoin("a", 5000)).isEqualTo(Errors.GROUP_MAX_SIZE_REACHED);

        set("group_initial_rebalance_delay_ms=400");
        long began = System.nanoTime();
        assertThat(errorOfJoin("c", 5000)).isEqualTo(Errors.NONE);
        assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofMillis(390));

        set("groups_max=1");
        assertThat(errorOfJoin("d", 5000)).isNotEqualTo(Errors.NONE);
    }

    @Test
    void offsetsExpireSooner() {
        start();
        TestBroker.get(broker.admin()
                .alterConsumerGroupOffsets("g", Map.of(new TopicPartition("t", 0), new OffsetAndMetadata(0)))
                .all());
        Supplier<Map<TopicPartition, OffsetAndMetadata>> offsets = () ->
                TestBroker.get(broker.admin().listConsumerGroupOffsets("g").partitionsToOffsetAndMetadata());
        assertThat(offsets.get()).hasSize(1);

        set("group_offset_retention_ms=1");
        eventually(() -> assertThat(offsets.get()).isEmpty());
    }

    private Errors initialise(String id, int timeoutMillis) {
        var request = new InitProducerIdRequestData().setTransactionalId(id).setTransactionTimeoutMs(timeoutMillis);
        return Errors.forCode(
                client.call(request, 4, InitProducerIdResponseData.class).errorCode());
    }

    @Test
    void transactionsGetOtherLimits() {
        start("shards=1");
        assertThat(initialise("a", 60_000)).isEqualTo(Errors.NONE);

        set("transaction_max_timeout_ms=1000", "transactional_ids_max=1");
        assertThat(initialise("a", 60_000)).isEqualTo(Errors.INVALID_TRANSACTION_TIMEOUT);
        assertThat(initialise("b", 1000)).isEqualTo(Errors.POLICY_VIOLATION);

        set("transactional_id_expiration_ms=1");
        eventually(() -> assertThat(
                        TestBroker.get(broker.admin().listTransactions().all()))
                .isEmpty());
    }

    @Test
    void ratesLookBackLessFar() {
        start("lag_window_ms=3600000");
        Supplier<Double> rate = () -> {
            FigureValue value =
                    broker.broker().lag().report().production().get(0).rate();
            return value == null ? Double.NaN : value.value();
        };
        eventually(() -> {
            write(1);
            assertThat(rate.get()).isPositive();
        });

        set("lag_window_ms=2000");
        await().atMost(Duration.ofSeconds(20)).until(() -> rate.get() == 0);
    }
}
