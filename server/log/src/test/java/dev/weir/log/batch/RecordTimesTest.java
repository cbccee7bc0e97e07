package dev.weir.log.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.sim.Batches;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MemoryRecordsBuilder;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyOutputStream;

class RecordTimesTest {

    private static final int RECORDS = 600;

    private final Random random = new Random(1);
    private final long[] timestamps = random.longs(RECORDS, 0, 1000).toArray();

    private BatchHeader batch(CompressionType codec) {
        return batch(codec, 20);
    }

    private BatchHeader batch(CompressionType codec, int repeats) {
        var records = IntStream.range(0, RECORDS)
                .mapToObj(offset -> Batches.record(
                        timestamps[offset], Integer.toString(offset * offset).repeat(repeats)))
                .toList();
        return new BatchHeader(Batches.of(codec, records), 0);
    }

    private TimedOffset recordAt(int offset, BatchHeader batch) {
        return offset < 0 ? null : new TimedOffset(offset, timestamps[offset], batch.leaderEpoch());
    }

    @ParameterizedTest
    @EnumSource(CompressionType.class)
    void noLookupDependsOnThoseBeforeIt(CompressionType codec) throws IOException {
        BatchHeader batch = batch(codec);
        assertAnyLookupsAreRight(batch, new RecordTimes(batch));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void underAppendTimeEachRecordHasTheBatchsTimeAndItsOwnOffset(int offsetStep) throws IOException {
        MemoryRecordsBuilder builder = MemoryRecords.builder(
                ByteBuffer.allocate(1024),
                RecordBatch.MAGIC_VALUE_V2,
                Compression.gzip().build(),
                TimestampType.LOG_APPEND_TIME,
                0,
                5000);
        for (long index = 0; index < 4; index++) {
            builder.appendWithOffset(index * offsetStep, Batches.record(index, "x"));
        }
        BatchHeader batch = new BatchHeader(builder.build().buffer(), 0);

        try (RecordTimes times = new RecordTimes(batch)) {
            assertThat(times.firstAtOrAfter(offsetStep + 1, 0))
                    .isEqualTo(new TimedOffset(2L * offsetStep, 5000, batch.leaderEpoch()));
            assertThat(times.countBelow(3L * offsetStep)).isEqualTo(3);
        }
    }

    private void assertAnyLookupsAreRight(BatchHeader batch, RecordTimes times) throws IOException {
        try (times) {
            for (int step = 0, offset = 0; step < 1000; step++) {
                offset = step % 10 == 0 ? random.nextInt(3) * RECORDS / 2 : offset + random.nextInt(5) - 2;
                int below = Math.max(0, Math.min(offset, RECORDS));
                long least = random.nextInt(1100);
                int first = IntStream.range(below, RECORDS)
                        .filter(index -> timestamps[index] >= least)
                        .findFirst()
                        .orElse(-1);
                switch (random.nextInt(4)) {
                    case 0 -> assertThat(times.countBelow(offset)).isEqualTo(below);
                    case 1 -> assertThat(times.lastBelow(offset)).isEqualTo(recordAt(below - 1, batch));
                    case 2 -> assertThat(times.firstAtOrAfter(offset, least)).isEqualTo(recordAt(first, batch));
                    default ->
                        assertThat(times.maxFrom(offset))
                                .isEqualTo(Arrays.stream(timestamps, below, RECORDS)
                                        .max()
                                        .orElse(-1));
                }
            }
        }
    }

    /** The Java client frames snappy in blocks of 32 KB. Others send one raw block, of any size. */
    @ParameterizedTest
    @ValueSource(ints = {1, 20, 100, 1000})
    void rawSnappyIsRead(int repeats) throws IOException {
        BatchHeader plain = batch(CompressionType.NONE, repeats);

        assertReadsToTheEnd(plain, Snappy.compress(Utils.toArray(plain.records())));
    }

    @Test
    void snappyStreamsThatFollowEachOtherAreReadAsOne() throws IOException {
        BatchHeader plain = batch(CompressionType.NONE);
        byte[] records = Utils.toArray(plain.records());
        var streams = new ByteArrayOutputStream();
        int from = 0;
        for (int to : new int[] {1, 1, 40_000, records.length}) {
            try (var stream = new SnappyOutputStream(streams)) {
                stream.write(records, from, to - from);
            }
            from = to;
        }

        assertReadsToTheEnd(plain, streams.toByteArray());
    }

    private void assertReadsToTheEnd(BatchHeader plain, byte[] snappy) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(BatchHeader.BYTES + snappy.length)
                .put(plain.bytes().slice(0, BatchHeader.BYTES))
                .put(snappy)
                .flip();
        BatchHeader batch = new BatchHeader(bytes, 0);
        batch.adoptRecords(CompressionType.SNAPPY);

        try (RecordTimes times = new RecordTimes(batch)) {
            assertThat(times.lastBelow(RECORDS)).isEqualTo(recordAt(RECORDS - 1, batch));
        }
    }
}
