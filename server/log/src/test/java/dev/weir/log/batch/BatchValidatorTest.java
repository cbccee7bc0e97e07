package dev.weir.log.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.sim.Batches;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MutableRecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.common.utils.internals.ByteBufferOutputStream;
import org.apache.kafka.common.utils.internals.ByteUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class BatchValidatorTest {
    private static final BatchRules LENIENT = new BatchRules(1 << 20, false, true, Long.MIN_VALUE, Long.MAX_VALUE);

    private final BatchValidator validator = new BatchValidator();

    private static ByteBuffer withCrcRepaired(ByteBuffer batch) {
        BatchHeader header = new BatchHeader(batch, 0);
        return batch.putInt(17, header.computeCrc(header.records()));
    }

    private static List<SimpleRecord> variedRecords(Random random) {
        List<SimpleRecord> records = new ArrayList<>();
        for (int left = 1 + random.nextInt(6); left > 0; left--) {
            byte[] value =
                    random.nextInt(5) == 0 ? null : new byte[random.nextInt(random.nextInt(9) == 0 ? 70_000 : 30)];
            var headers = new RecordHeaders();
            for (int count = random.nextInt(3); count > 0; count--) {
                headers.add("h" + count, random.nextBoolean() ? null : new byte[3]);
            }
            byte[] key = random.nextBoolean() ? null : new byte[random.nextInt(4)];
            records.add(new SimpleRecord(random.nextLong(1L << 50), key, value, headers.toArray()));
        }
        return records;
    }

    @Property(tries = 200, shrinking = ShrinkingMode.OFF)
    void whatKafkasClientBuildsPassesUnchanged(@ForAll long seed, @ForAll CompressionType codec) {
        ByteBuffer batch = Batches.of(codec, variedRecords(new Random(seed)));
        ByteBuffer copy = ByteBuffer.allocateDirect(batch.remaining() + 3).position(3);
        copy.put(batch.duplicate()).position(3);

        assertThat(validator.check(copy, LENIENT)).isNull();
        assertThat(copy).isEqualTo(batch);
    }

    @Property(tries = 3000, shrinking = ShrinkingMode.OFF)
    void whateverPassesAfterAMutationCanBeReadByKafkasClient(@ForAll long seed, @ForAll CompressionType codec) {
        Random random = new Random(seed);
        ByteBuffer batch = Batches.of(codec, List.of(Batches.record(5, "first"), Batches.record(9, "second")));
        batch.put(21 + random.nextInt(batch.limit() - 21), (byte) random.nextInt());

        BatchRejection rejection = validator.check(withCrcRepaired(batch), LENIENT);
        if (rejection == null) {
            MutableRecordBatch read =
                    MemoryRecords.readableRecords(batch).batches().iterator().next();
            read.ensureValid();
            assertThat(read)
                    .extracting(record -> record.offset() - read.baseOffset())
                    .containsExactly(0L, 1L);
        } else {
            assertThat(rejection.error()).isNotEqualTo(Errors.NONE);
        }
    }

    @Test
    void anUnsetLargestTimestampIsFilledIn() {
        ByteBuffer original = Batches.of(CompressionType.LZ4, List.of(Batches.record(9, "a"), Batches.record(5, "b")));
        ByteBuffer sent = ByteBuffer.allocate(original.remaining())
                .put(original.duplicate())
                .flip();

        assertThat(validator.check(withCrcRepaired(sent.putLong(35, -1)), LENIENT))
                .isNull();
        assertThat(sent).isEqualTo(original);
    }

    @Test
    void aBatchThatDecompressesToHundredsOfMegabytesIsRefused() {
        SimpleRecord megabyte = new SimpleRecord(1, new byte[1 << 20]);
        ByteBuffer bomb = Batches.of(CompressionType.ZSTD, Collections.nCopies(300, megabyte));

        assertThat(bomb.remaining()).isLessThan(100_000);
        assertThat(validator.check(bomb, LENIENT).error()).isEqualTo(Errors.MESSAGE_TOO_LARGE);
    }

    @Test
    void theBatchesOfOneRequestShareTheirAllowance() {
        ByteBuffer large =
                Batches.of(CompressionType.ZSTD, Collections.nCopies(150, new SimpleRecord(1, new byte[1 << 20])));

        assertThat(validator.check(large, LENIENT)).isNull();
        assertThat(validator.check(large, LENIENT).error()).isEqualTo(Errors.MESSAGE_TOO_LARGE);
        validator.beginRequest();
        assertThat(validator.check(large, LENIENT)).isNull();
    }

    @Test
    void rawSnappyPassesUnlessItClaimsAnImpossibleSize() {
        ByteBuffer plain = Batches.of("v");
        int recordBytes = plain.limit() - BatchHeader.BYTES;
        for (boolean honest : List.of(true, false)) {
            ByteBuffer batch = ByteBuffer.allocate(200).put(plain.slice(0, BatchHeader.BYTES));
            ByteUtils.writeUnsignedVarint(honest ? recordBytes : 2_000_000_000, batch);
            byte oneLiteral = (byte) ((recordBytes - 1) << 2);
            batch.put(oneLiteral)
                    .put(plain.slice(BatchHeader.BYTES, recordBytes))
                    .flip();
            batch.putInt(8, batch.limit() - 12).put(22, CompressionType.SNAPPY.id);

            BatchRejection rejection = validator.check(withCrcRepaired(batch), LENIENT);
            assertThat(rejection == null ? "passes" : rejection.message())
                    .endsWith(honest ? "passes" : "claims to hold 2000000000");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "SNAPPY"})
    void aRunOfEmptyStreamsIsRefusedBeforeItOverflowsTheStack(CompressionType codec) throws IOException {
        for (int splitAt : new int[] {0, 5}) {
            BatchRejection rejection = validator.check(withEmptyStreams(codec, splitAt, 40_000), LENIENT);

            assertThat(rejection.error()).isEqualTo(Errors.CORRUPT_MESSAGE);
            assertThat(rejection.message()).endsWith("more than 100 empty streams in a row");
        }
    }

    @ParameterizedTest
    @CsvSource({"GZIP, 100", "SNAPPY, 100", "ZSTD, 40000"})
    void emptyStreamsThatPassCanBeReadByKafkasClient(CompressionType codec, int streams) throws IOException {
        ByteBuffer batch = withEmptyStreams(codec, 5, streams);

        assertThat(validator.check(batch, LENIENT)).isNull();
        assertThat(MemoryRecords.readableRecords(batch).records())
                .extracting(record -> Utils.utf8(record.value()))
                .containsExactly("a", "b");
    }

    private static ByteBuffer withEmptyStreams(CompressionType codec, int splitAt, int streams) throws IOException {
        ByteBuffer plain = Batches.of("a", "b");
        byte[] records = Utils.toArray(new BatchHeader(plain, 0).records());
        var bytes = new ByteArrayOutputStream();
        bytes.write(Utils.toArray(plain, BatchHeader.BYTES));
        bytes.write(compressed(codec, Arrays.copyOf(records, splitAt)));
        byte[] empty = compressed(codec, new byte[0]);
        for (int stream = 0; stream < streams; stream++) {
            bytes.write(empty);
        }
        bytes.write(compressed(codec, Arrays.copyOfRange(records, splitAt, records.length)));
        ByteBuffer batch = ByteBuffer.wrap(bytes.toByteArray());
        new BatchHeader(batch, 0).adoptRecords(codec);
        return batch;
    }

    private static byte[] compressed(CompressionType codec, byte[] bytes) throws IOException {
        var result = new ByteBufferOutputStream(100);
        try (OutputStream out = Compression.of(codec).build().wrapForOutput(result, BatchHeader.MAGIC)) {
            out.write(bytes);
        }
        return Utils.toArray(result.buffer().flip());
    }

    @ParameterizedTest
    @CsvSource({
        "16, 1, INVALID_RECORD, record format 2",
        "16, 3, CORRUPT_MESSAGE, impossible",
        "22, 7, UNSUPPORTED_COMPRESSION_TYPE, codec 7",
        "22, 1, CORRUPT_MESSAGE, decompress",
        "22, 8, INVALID_TIMESTAMP, LogAppendTime",
        "22, 32, INVALID_RECORD, control",
        "26, 5, INVALID_RECORD, offset delta",
        "43, 0, INVALID_RECORD, no sequence",
        "61, 2, INVALID_RECORD, Record 0 is malformed",
        "64, 2, INVALID_RECORD, Record 0 has offset delta 1"
    })
    void aWrongFieldGetsKafkasErrorAndIsNamed(int position, byte value, Errors error, String words) {
        ByteBuffer batch = withCrcRepaired(Batches.of("a", "b").put(position, value));

        BatchRejection rejection = validator.check(batch, LENIENT);
        assertThat(rejection.error()).isEqualTo(error);
        assertThat(rejection.message()).contains(words);
    }
}
