package dev.weir.lag.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lag.FigureValue;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against a log that is a plain set of offsets, whose record at offset n is stamped 7 n. */
class KnownRecordsTest {
    private final NavigableSet<Long> log = new TreeSet<>();
    private final KnownRecords known = new KnownRecords();
    private long end;
    private int reads;

    private void fill(int offsetsPerRead) {
        for (ToLongFunction<KnownRecords> plan : List.<ToLongFunction<KnownRecords>>of(
                KnownRecords::nextReadForTimes, KnownRecords::nextReadForCounts)) {
            for (long from; (from = plan.applyAsLong(known)) != KnownRecords.NONE; reads++) {
                assertThat(from).isLessThan(end);
                assertThat(reads).isLessThan(100_000);
                long to = Math.min(end, from + offsetsPerRead);
                known.addRead(
                        from,
                        to,
                        log.subSet(from, to).stream()
                                .map(KnownRecordsTest::recordAt)
                                .toList());
            }
        }
    }

    private static ConsumerRecord<String, String> recordAt(long offset) {
        return new ConsumerRecord<>(
                "t",
                0,
                offset,
                7 * offset,
                TimestampType.CREATE_TIME,
                0,
                0,
                "",
                "",
                new RecordHeaders(),
                Optional.empty());
    }

    private void assertFinds(long found, Long expected) {
        assertThat(found).isEqualTo(expected == null ? KnownRecords.NONE : expected);
        if (expected != null) {
            assertThat(known.stampOf(found).timestamp()).isEqualTo(7 * expected);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
    void answersAgreeWithTheLogAsItGrowsAndIsTrimmed(long seed) {
        Random random = new Random(seed);
        long start = 0;
        for (int round = 0; round < 150; round++) {
            for (int run = random.nextInt(3); run > 0; run--) {
                boolean records = random.nextBoolean();
                for (int left = 1 + random.nextInt(25); left > 0; left--, end++) {
                    if (records) {
                        log.add(end);
                    }
                }
            }
            start += random.nextInt(15) == 0 ? random.nextLong(end - start + 1) : 0;
            log.headSet(start).clear();
            List<Long> commits = random.longs(3, 0, end + 3).boxed().toList();
            known.focusOn(commits, start, end);
            fill(1 + random.nextInt(40));
            assertFinds(known.lastBefore(end), log.lower(end));
            for (long commit : commits) {
                long from = known.within(commit);
                assertFinds(known.firstFrom(from), log.ceiling(commit));
                assertFinds(known.lastBefore(from), log.lower(commit));
                assertThat(known.countFrom(from))
                        .isEqualTo(FigureValue.exact(log.tailSet(commit).size()));
            }
        }
    }

    @Test
    void aLongBacklogIsEstimatedFromAFewReadsAndThenCostsNothing() {
        end = 100_000;
        LongStream.range(0, end).forEach(log::add);
        known.focusOn(List.of(500L), 0, end);
        fill(100);
        assertThat(known.countFrom(500)).isEqualTo(FigureValue.estimate(99_500));
        assertThat(reads).isEqualTo(2);
        known.focusOn(List.of(500L), 0, end);
        fill(100);
        assertThat(reads).isEqualTo(2);
    }

    @Test
    void aLongStretchWithoutRecordsIsStillZero() {
        end = 100_000;
        log.add(0L);
        known.focusOn(List.of(1L), 0, end);
        fill(1000);
        assertThat(known.countFrom(1)).isEqualTo(FigureValue.ZERO);
    }
}
