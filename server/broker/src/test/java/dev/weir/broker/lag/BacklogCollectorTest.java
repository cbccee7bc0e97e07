package dev.weir.broker.lag;

import static dev.weir.broker.testing.TestBroker.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.Requests;
import dev.weir.broker.testing.TestBroker;
import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagSummary;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.LocalDisk;
import dev.weir.log.sim.Batches;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.internal.CompressionType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a report does with the files that it reads. */
class BacklogCollectorTest {
    private static final String TOPIC = "events";

    /** Counts down with each read that a report makes, also below zero. */
    private final AtomicInteger readsToFail = new AtomicInteger();

    private final AtomicInteger openDataFiles = new AtomicInteger();
    private TestBroker broker;
    private Requests topic;

    @BeforeEach
    void leaveTwoRecordsUnreadInAFile(@TempDir Path directory) throws IOException {
        // The batch is large enough for a checkpoint, which takes it out of memory.
        broker = TestBroker.start(directory, watched(new LocalDisk()), "journal_checkpoint_bytes=8192");
        topic = Requests.forNewTopic(broker, TOPIC, 1);
        try (RawClient client = broker.connect()) {
            assertThat(topic.send(client, 0, Batches.of("a", "b", "c".repeat(10_000)))
                            .errorCode())
                    .isZero();
        }
        // A report reads nothing again unless the commit has moved.
        await().pollInSameThread().until(() -> {
            commit(0);
            summary();
            commit(2);
            summary();
            return readsToFail.get() < 0;
        });
        commit(1);
    }

    private void commit(long offset) {
        var commits = Map.of(new TopicPartition(TOPIC, 0), new OffsetAndMetadata(offset));
        get(broker.admin().alterConsumerGroupOffsets("readers", commits).all());
    }

    @AfterEach
    void stop() {
        broker.close();
    }

    private Disk watched(Disk disk) {
        return proxy(Disk.class, (method, arguments) -> {
            Object result = method.invoke(disk, arguments);
            return result instanceof DiskFile file && arguments[0].toString().endsWith(".log") ? watched(file) : result;
        });
    }

    private DiskFile watched(DiskFile file) {
        openDataFiles.incrementAndGet();
        return proxy(DiskFile.class, (method, arguments) -> {
            boolean isReport = Thread.currentThread().getName().equals("weir-lag");
            if (isReport && method.getName().equals("read") && readsToFail.getAndDecrement() > 0) {
                throw new IOException("the disk hiccuped");
            }
            if (method.getName().equals("close")) {
                openDataFiles.decrementAndGet();
            }
            return method.invoke(file, arguments);
        });
    }

    private interface Call {
        Object answer(Method method, Object[] arguments) throws IOException, ReflectiveOperationException;
    }

    private static <T> T proxy(Class<T> type, Call call) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, given) -> {
            try {
                return call.answer(method, given);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }));
    }

    private LagSummary summary() {
        return broker.broker().lag().report().rows().get(0).summary();
    }

    @Test
    void aReadThatFailsOnceIsTriedAgain() {
        readsToFail.set(1);

        assertThat(summary().get(LagFigure.LAG)).isEqualTo(FigureValue.exact(2));
        assertThat(readsToFail).hasValueLessThan(0);
    }

    @Test
    void aLogThatCannotBeReadMarksItsRowUntilItCan() {
        readsToFail.set(Integer.MAX_VALUE);
        LagSummary unreadable = summary();
        assertThat(unreadable.figures()).isEmpty();
        assertThat(unreadable.error()).isEqualTo("the log cannot be read: the disk hiccuped");

        readsToFail.set(0);
        assertThat(summary().get(LagFigure.LAG)).isEqualTo(FigureValue.exact(2));
    }

    @Test
    void aCommitInsideACompressedBatchHasItsRecordsTime() throws IOException {
        Random random = new Random(1);
        int count = 20_000;
        ByteBuffer batch = Batches.of(
                CompressionType.GZIP,
                IntStream.range(0, count)
                        .mapToObj(index -> Batches.record(index / 100 * 1000L, Long.toString(random.nextLong())))
                        .toList());

        try (RawClient client = broker.connect()) {
            assertThat(topic.send(client, 0, batch).errorCode()).isZero();
        }

        commit(3 + count / 2);
        assertThat(summary().get(LagFigure.TIME_LAG_SECONDS)).isEqualTo(FigureValue.exact(99));
    }

    @Test
    void aReportKeepsNoFileOfADeletedTopicOpen() {
        summary();
        assertThat(openDataFiles).hasPositiveValue();

        get(broker.admin().deleteTopics(List.of(TOPIC)).all());

        await().untilAsserted(() -> assertThat(openDataFiles).hasValue(0));
    }
}
