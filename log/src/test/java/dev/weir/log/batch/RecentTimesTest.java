package dev.weir.log.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.sim.Batches;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.kafka.common.record.internal.CompressionType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RecentTimesTest {
    private static final BatchRules LENIENT = new BatchRules(1 << 20, false, true, Long.MIN_VALUE, Long.MAX_VALUE);

    private final Random random = new Random(1);
    private final BatchValidator validator = new BatchValidator();

    /** As small as it can be. */
    private final RecentTimes recent = new RecentTimes(0);

    private final KnownTimes known = new KnownTimes(recent);

    private record Sent(BatchHeader batch, List<Long> timestamps) {
        static Sent of(CompressionType codec, long[] timestamps, Random random) {
            var records = Arrays.stream(timestamps)
                    .mapToObj(timestamp -> Batches.record(timestamp, Long.toString(random.nextLong())))
                    .toList();
            return new Sent(
                    new BatchHeader(Batches.of(codec, records), 0),
                    Arrays.stream(timestamps).boxed().toList());
        }

        /** With no records behind it, so that nothing can be decompressed. */
        BatchHeader headerAlone() {
            return new BatchHeader(batch.bytes().slice(0, BatchHeader.BYTES), 0);
        }
    }

    private void note(Sent sent) {
        validator.beginRequest();
        assertThat(validator.check(sent.batch().bytes(), LENIENT)).isNull();
        recent.note(sent.batch(), validator.times());
    }

    private Sent noted(CompressionType codec, LongStream timestamps) {
        Sent sent = Sent.of(codec, timestamps.toArray(), random);
        note(sent);
        return sent;
    }

    /** Fails if it is known wrongly. */
    private boolean isKnown(Sent sent) throws IOException {
        try (RecordTimes times = known.of(sent.headerAlone())) {
            if (times == null) {
                return false;
            }
            List<Long> recalled = new ArrayList<>();
            while (recalled.size() < sent.timestamps().size()) {
                recalled.add(times.lastBelow(recalled.size() + 1L).timestamp());
            }
            assertThat(recalled).isEqualTo(sent.timestamps());
            return true;
        }
    }

    @ParameterizedTest
    @EnumSource(CompressionType.class)
    void aCompressedBatchIsKnownByItsHeader(CompressionType codec) throws IOException {
        Sent sent = noted(codec, random.longs(200, 0, 5));

        assertThat(isKnown(sent)).isEqualTo(codec != CompressionType.NONE);
    }

    @Test
    void timestampsMayBeAbsentOrAsFarApartAsTheyCan() throws IOException {
        long[] extremes = {0, Long.MAX_VALUE, -1, 1};

        assertThat(isKnown(noted(CompressionType.ZSTD, random.ints(200, 0, 4).mapToLong(pick -> extremes[pick]))))
                .isTrue();
    }

    @Test
    void aBatchWithTooManyTimesIsNotKnownAndTheNextIs() throws IOException {
        assertThat(isKnown(noted(CompressionType.LZ4, random.longs(10_000, 0, 1L << 40))))
                .isFalse();
        assertThat(isKnown(noted(CompressionType.LZ4, LongStream.range(0, 100))))
                .isTrue();
    }

    @Test
    void aChangeToAnyBitFromTheCrcOnMakesItAnotherBatch() {
        BatchHeader header =
                noted(CompressionType.GZIP, LongStream.range(0, 100)).headerAlone();
        ByteBuffer bytes = header.bytes();

        for (int at = BatchHeader.CRC_AT; at < BatchHeader.BYTES; at++) {
            byte sound = bytes.get(at);
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                bytes.put(at, (byte) (sound ^ (1 << bit)));
                assertThat(known.of(header)).as("byte %d, bit %d", at, bit).isNull();
            }
            bytes.put(at, sound);
        }
        assertThat(known.of(header)).isNotNull();
    }

    @Property(tries = 5, shrinking = ShrinkingMode.OFF)
    void theNewestAreKnownAndTheOverwrittenAreForgotten(@ForAll long seed) throws IOException {
        random.setSeed(seed);
        List<Sent> sent = new ArrayList<>();
        for (int count = 1; count <= 150; count++) {
            sent.add(noted(CompressionType.LZ4, random.longs(50 + random.nextInt(800), 0, 1L << 20)));

            assertThat(isKnown(sent.get(count - 1))).isTrue();
            for (Sent earlier : sent.subList(Math.max(0, count - 40), count)) {
                isKnown(earlier);
            }
        }
        assertThat(isKnown(sent.get(sent.size() - 2))).isTrue();
        assertThat(isKnown(sent.get(0))).isFalse();
    }

    @Test
    void aReaderBesideAWriterNeverGetsTheTimesOfAnotherBatch() throws IOException {
        List<Sent> batches = new ArrayList<>();
        while (batches.size() < 40) {
            batches.add(
                    Sent.of(CompressionType.LZ4, random.longs(400, 0, 1L << 20).toArray(), random));
        }
        var writer = CompletableFuture.runAsync(() -> {
            for (int lap = 0; lap < 100; lap++) {
                batches.forEach(this::note);
            }
        });

        int recalled = 0;
        for (boolean last = false; !last; ) {
            last = writer.isDone();
            for (Sent sent : batches) {
                recalled += isKnown(sent) ? 1 : 0;
            }
        }
        writer.join();
        assertThat(recalled).isPositive();
    }
}
