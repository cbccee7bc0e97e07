package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.ScratchDirectory;
import dev.weir.harness.WeirProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.KafkaStorageException;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file system that really runs out of space. */
class FullDiskInterop {
    private static final int RECORD_BYTES = 512 << 10;
    private static final Map<String, Object> NO_RETRIES =
            Map.of(ProducerConfig.RETRIES_CONFIG, 0, ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, false);

    private ScratchDirectory disk;
    private BrokerProcess weir;
    private TopicPartition partition;
    private Producer<byte[], byte[]> producer;
    private final List<Integer> acknowledged = new ArrayList<>();
    private int attempts;

    @BeforeEach
    void startOnTheSmallDisk(@TempDir Path logs) throws Exception {
        disk = ScratchDirectory.under(Provided.smallDisk());
        Files.createSymbolicLink(
                logs.resolve("data"), Files.createDirectory(disk.path().resolve("data")));
        weir = WeirProcess.serve(WeirProcess.fromClassPath(), logs, "--set=shards=2");
        weir.start();
        partition = weir.clients().createTopic("big", 1, Map.of()).get(0);
        producer = weir.clients().producer(NO_RETRIES);
    }

    @AfterEach
    void cleanUp() throws IOException {
        producer.close(Duration.ZERO);
        weir.close();
        System.out.println(weir.log());
        disk.close();
    }

    @Test
    void whenWeirFillsItDeletingRecordsMakesRoom() throws Exception {
        writeUntilRefused();
        assertReadsBackWhatWasAcknowledged();

        deleteAllButTheLastRecord();
        awaitWritesAndCheckAcrossACrash();
    }

    @Test
    void whenAnotherProgramTakesEveryByteWeirOutlastsIt() throws Exception {
        for (int i = 0; i < 10; i++) {
            assertThat(write()).isTrue();
        }
        Path hog = disk.path().resolve("hog");
        assertThatThrownBy(() -> grow(hog, 1 << 30)).hasMessageContaining("No space left");

        writeUntilRefused();
        assertReadsBackWhatWasAcknowledged();
        deleteAllButTheLastRecord();

        Files.delete(hog);
        awaitWritesAndCheckAcrossACrash();
    }

    private static void grow(Path file, long bytes) throws IOException {
        byte[] block = new byte[1 << 20];
        try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            for (long written = 0; written < bytes; written += block.length) {
                out.write(block);
            }
        }
    }

    /** Returns false if the broker refused the record for want of space. */
    private boolean write() throws InterruptedException {
        int number = attempts++;
        try {
            producer.send(new ProducerRecord<>(
                            partition.topic(),
                            ByteBuffer.allocate(RECORD_BYTES).putInt(number).array()))
                    .get();
            return acknowledged.add(number);
        } catch (ExecutionException e) {
            assertThat(e).hasCauseInstanceOf(KafkaStorageException.class);
            return false;
        }
    }

    private void writeUntilRefused() throws InterruptedException {
        while (write()) {
            assertThat(attempts).as("records taken by a disk of under 1 GiB").isLessThan(2048);
        }
    }

    private void deleteAllButTheLastRecord() throws IOException {
        int start = acknowledged.size() - 1;
        assertThat(new Wire(weir.bootstrapServers()).deleteRecords(partition, start))
                .isEqualTo(new Wire.Deletion(Errors.NONE, start));
        acknowledged.subList(0, start).clear();
        assertReadsBackWhatWasAcknowledged();
    }

    private void awaitWritesAndCheckAcrossACrash() throws Exception {
        await().atMost(Topics.PATIENCE).pollInSameThread().until(this::write);
        weir.kill();
        weir.start();
        assertReadsBackWhatWasAcknowledged();
    }

    private void assertReadsBackWhatWasAcknowledged() {
        try (var consumer = weir.clients().consumer(Map.of())) {
            consumer.assign(List.of(partition));
            long held = consumer.endOffsets(List.of(partition)).get(partition) - consumer.position(partition);
            assertThat(Topics.take(consumer, (int) held))
                    .map(record -> ByteBuffer.wrap(record.value()).getInt())
                    .isNotEmpty()
                    .isEqualTo(acknowledged);
        }
    }
}
