package dev.weir.broker.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.Requests;
import dev.weir.broker.testing.TestBroker;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.FakeArchive;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.protocol.Errors;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fetches that reach the object store, which the test can hold up. */
class RemoteFetchTest {
    private static final TopicPartition OLD = new TopicPartition("events", 0);
    private static final TopicPartition FRESH = new TopicPartition("events", 1);

    private final FakeArchive archive = new FakeArchive(ForkJoinPool.commonPool());
    private TestBroker broker;
    private Requests topic;
    private RawClient client;

    @BeforeEach
    void writeAndTier(@TempDir Path directory) {
        broker = TestBroker.tiered(directory, archive, "shards=1", "log_retention_ms=-1");
        client = broker.connect();
        topic = Requests.forNewTopic(
                broker, "events", 2, "segment.bytes=1024", "remote.storage.enable=true", "local.retention.bytes=0");
        IntStream.range(0, 20).forEach(number -> topic.send(client, 0, Batches.of("%0400d".formatted(number))));
        Awaitility.await().until(() -> topic.offsetAt(client, -4) == 18);
    }

    @AfterEach
    void stop() {
        broker.close();
    }

    private static List<Long> take(
            KafkaConsumer<String, String> consumer, TopicPartition partition, int count, Runnable beforeEachPoll) {
        List<Long> offsets = new ArrayList<>();
        Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofMinutes(1))
                .until(() -> {
                    beforeEachPoll.run();
                    consumer.poll(Duration.ofMillis(100))
                            .records(partition)
                            .forEach(record -> offsets.add(record.offset()));
                    return offsets.size() >= count;
                });
        return offsets;
    }

    @Test
    void aSilentStoreHoldsUpNoOtherPartitionOfTheFetchAndABusyTailStarvesNoOldOne() {
        Queue<Runnable> held = new ConcurrentLinkedQueue<>();
        archive.readOn(held::add);
        var consumer = broker.consumer();
        consumer.assign(List.of(OLD, FRESH));
        Runnable writeFresh = () -> topic.send(client, 1, Batches.of("new"));

        assertThat(take(consumer, FRESH, 5, writeFresh)).startsWith(0L, 1L, 2L, 3L, 4L);
        assertThat(consumer.position(OLD)).isZero();
        assertThat(held).hasSize(1);

        archive.readOn(ForkJoinPool.commonPool());
        held.remove().run();
        assertThat(take(consumer, OLD, 20, writeFresh))
                .isEqualTo(LongStream.range(0, 20).boxed().toList());
    }

    @Test
    void aFailingStoreIsAnErrorForWhatItHoldsAndNoOtherRead() {
        archive.failWhen(() -> true);

        assertThat(Errors.forCode(topic.read(client, 0, 17).errorCode())).isEqualTo(Errors.KAFKA_STORAGE_ERROR);
        assertThat(Requests.recordsOf(topic.read(client, 0, 18))).hasSize(2);
    }

    @Test
    void listOffsetsTellsWhereTheTiersMeet() {
        assertThat(topic.offsetAt(client, -2)).isZero();
        assertThat(topic.offsetAt(client, -5)).isEqualTo(17);
        assertThat(topic.offsetAt(client, -6)).isEqualTo(18);
    }
}
