package dev.weir.broker.offsets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.Requests;
import dev.weir.broker.testing.TestBroker;
import dev.weir.log.sim.Batches;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.apache.kafka.common.record.internal.CompressionType;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deleted and expired records give their space back with nothing else happening on the broker. */
class DiskSpaceTest {
    private static final long MIB = 1 << 20;

    @TempDir
    Path dataDir;

    private long bytesOnDisk() throws IOException {
        try (Stream<Path> files = Files.walk(dataDir)) {
            return files.mapToLong(file -> file.toFile().length()).sum();
        }
    }

    private void awaitDiskUse(LongPredicate wanted) {
        Awaitility.await().atMost(Duration.ofSeconds(30)).ignoreExceptions().until(() -> wanted.test(bytesOnDisk()));
    }

    private static void writeMegabytes(Requests topic, RawClient client, int count) {
        ByteBuffer batch = Batches.of(CompressionType.NONE, List.of(Batches.record(-1, "x".repeat(1_000_000))));
        for (int i = 0; i < count; i++) {
            assertThat(topic.send(client, 0, batch.duplicate()).errorCode()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void afterDeletingRecordsOrTheirTopic(boolean wholeTopic) throws IOException {
        try (TestBroker broker = TestBroker.start(dataDir, "shards=1")) {
            Requests topic = Requests.forNewTopic(broker, "events", 1);
            RawClient client = broker.connect();
            writeMegabytes(topic, client, 60);
            awaitDiskUse(bytes -> bytes > 60 * MIB);

            if (wholeTopic) {
                TestBroker.get(broker.admin().deleteTopics(List.of("events")).all());
            } else {
                assertThat(topic.deleteRecords(client, 0, -1, 2).lowWatermark()).isEqualTo(60);
            }
            awaitDiskUse(bytes -> bytes < 12 * MIB);
        }
    }

    @Test
    void afterRetentionByTimeAndBySize() {
        try (TestBroker broker = TestBroker.start(dataDir, "log_retention_check_interval_ms=100")) {
            Requests bySize =
                    Requests.forNewTopic(broker, "size", 1, "segment.bytes=1100000", "retention.bytes=2500000");
            Requests byTime = Requests.forNewTopic(broker, "time", 1, "retention.ms=200");
            Requests kept = Requests.forNewTopic(broker, "kept", 1, "retention.ms=200", "cleanup.policy=compact");
            RawClient client = broker.connect();
            for (Requests topic : List.of(kept, bySize, byTime)) {
                writeMegabytes(topic, client, 5);
            }

            Awaitility.await().until(() -> bySize.offsetAt(client, -2) == 2 && byTime.offsetAt(client, -2) == 5);
            assertThat(kept.offsetAt(client, -2)).isZero();
        }
    }
}
