package dev.weir.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.junit.jupiter.api.Test;

class BoundedRecordIteratorTest {
    private static final TopicPartition PARTITION = new TopicPartition("t", 0);

    private static MemoryRecords batchOf(Compression codec, int... headerCounts) {
        return MemoryRecords.withRecords(
                codec,
                IntStream.of(headerCounts)
                        .mapToObj(count -> new SimpleRecord(
                                1,
                                null,
                                new byte[100],
                                Collections.nCopies(count, new RecordHeader("", null))
                                        .toArray(Header[]::new)))
                        .toArray(SimpleRecord[]::new));
    }

    private static BoundedRecordIterator iterate(MemoryRecords records, PollAllowance allowance) {
        return new BoundedRecordIterator(
                PARTITION,
                (DefaultRecordBatch) records.batches().iterator().next(),
                BufferSupplier.NO_CACHING,
                allowance);
    }

    @Test
    void aRecordThatDoesNotFitThisPollComesInTheNext() {
        PollAllowance allowance = new PollAllowance(ExpansionLimits.refusingAbove(100_000, 20_000));
        try (var records = iterate(batchOf(Compression.gzip().build(), 100, 100, 1000, 0), allowance)) {
            assertThat(records.next().headers()).hasSize(100);
            var second = records.next();
            assertThatThrownBy(second::headers).isInstanceOf(PollAllowance.Spent.class);

            allowance.renew();
            assertThat(second.headers()).hasSize(100);
            assertThatThrownBy(records.next()::value).hasMessageContaining("t/0 at 2 expands to");
            assertThat(records.next().offset()).isEqualTo(3);
        }
    }

    @Test
    void aReaderOfTimestampsGetsAnOversizedRecordEmpty() {
        try (var records = iterate(
                batchOf(Compression.NONE, 1000, 1), new PollAllowance(ExpansionLimits.emptyingAbove(1000, 100_000)))) {
            var emptied = records.next();
            assertThat(emptied.timestamp()).isEqualTo(1);
            assertThat(emptied.headers()).isEmpty();
            assertThat(records.next().valueSize()).isEqualTo(100);
        }
    }

    /** A producer can give garbage a sound checksum, and a consumer survives only Kafka's own kind of exception. */
    @Test
    void garbageFailsAsKafkasConsumerExpects() {
        Random random = new Random(1);
        int failures = 0;
        for (int attempt = 0; attempt < 2000; attempt++) {
            MemoryRecords batch = batchOf(
                    attempt % 2 == 0 ? Compression.NONE : Compression.gzip().build(), 3, 0, 40);
            int at = random.nextInt(DefaultRecordBatch.RECORD_BATCH_OVERHEAD + 10, batch.sizeInBytes());
            batch.buffer().put(at, (byte) random.nextInt());
            try (var records = iterate(batch, new PollAllowance(ExpansionLimits.refusingAbove(10_000, 100_000)))) {
                records.forEachRemaining(record -> record.headers());
            } catch (KafkaException expected) {
                failures++;
            }
        }
        assertThat(failures).isGreaterThan(500);
    }
}
