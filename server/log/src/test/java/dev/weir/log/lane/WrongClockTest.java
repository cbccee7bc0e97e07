package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.compaction.CompactionPolicy;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.BacklogSearch;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.partition.TierPolicy;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.FakeArchive;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A wrong clock deletes nothing early, and holds nothing up once it is right. Producers share the broker's clock. */
class WrongClockTest {
    private static final long MINUTE = Duration.ofMinutes(1).toMillis();
    private static final long HOUR = 60 * MINUTE;
    private static final long YEAR = Duration.ofDays(365).toMillis();
    private static final RollPolicy ROLL = new RollPolicy(1500, MINUTE);
    private static final RetentionPolicy AN_HOUR = new RetentionPolicy(HOUR, -1);

    private LaneRig rig;

    private void open(long seed) throws IOException {
        rig = new LaneRig(seed);
        rig.archive = new FakeArchive(rig.simulation.background());
        rig.open();
        rig.update(new TopicUpdate(1, LaneRig.TOPIC, List.of(0, 1), ROLL));
    }

    private long now() {
        return rig.lane.loop().nowMillis();
    }

    private void write(int partition, String key, String value) {
        rig.append(partition, Batches.of(CompressionType.NONE, List.of(KeyedHistory.record(now(), key, value))));
    }

    private void restartWithSkew(long millis) throws IOException {
        rig.losePower();
        rig.simulation.skewWallClock(millis);
        rig.open();
        rig.simulation.advance(1000);
    }

    private void expireAfter(long millis) {
        rig.simulation.advance(millis);
        rig.onLoop(() -> rig.lane.expire(topic -> AN_HOUR, HOUR));
        rig.simulation.settle();
    }

    private long waitMillisAt(int partition, long offset) throws IOException {
        PartitionLog log = rig.partition(partition);
        try (var search = new BacklogSearch(log, AN_HOUR, ROLL, rig.lane.time())) {
            return now() - search.backlogFrom(offset).orElseThrow().firstAppendMillis();
        }
    }

    /** One record before the wrong start, one during it, and one after it, ten minutes apart. */
    private void writeAroundAStartWithSkew(long years) throws IOException {
        open(1);
        write(0, "key", "before");
        rig.simulation.advance(10 * MINUTE);
        restartWithSkew(years * YEAR);
        expireAfter(10 * MINUTE);
        write(0, "key", "during");
        restartWithSkew(0);
        rig.simulation.advance(10 * MINUTE);
        write(0, "key", "after");
        write(1, "key", "new");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, -1})
    void retentionTakesEachRecordOnTime(long years) throws IOException {
        writeAroundAStartWithSkew(years);
        List<Long> starts = new ArrayList<>();
        for (long minutes : new long[] {29, 2, 18, 2, 8, 2}) {
            expireAfter(minutes * MINUTE);
            starts.add(rig.partition(0).startOffset());
        }

        assertThat(starts).containsExactly(0L, 1L, 1L, 2L, 2L, 3L);
        assertThat(rig.partition(1).startOffset()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, -1})
    void waitsAreRightAlsoFromACheckpoint(long years) throws IOException {
        writeAroundAStartWithSkew(years);
        assertThat(rig.<Boolean>await(done -> rig.lane.replica().checkpoint(done)))
                .isTrue();
        restartWithSkew(0);
        rig.simulation.advance(MINUTE);

        assertThat(List.of(waitMillisAt(0, 0), waitMillisAt(0, 1), waitMillisAt(0, 2), waitMillisAt(1, 0)))
                .map(millis -> millis / MINUTE)
                .containsExactly(31L, 11L, 1L, 1L);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, -1})
    void segmentsRollByAgeAndLeaveTheDisk(long years) throws IOException {
        writeAroundAStartWithSkew(years);
        rig.simulation.advance(MINUTE);
        write(1, "key", "newer");
        assertThat(rig.partition(1).segments()).hasSize(2);

        TierPolicy policy = new TierPolicy(true, new RetentionPolicy(5 * MINUTE, -1), false);
        for (int second = 0; second < 310; second++) {
            rig.onLoop(() -> rig.lane.replica().tier(topic -> Optional.of(policy)));
            rig.simulation.advance(1000);
            assertThat(rig.partition(0).localStartOffset()).isBetween(second > 10 ? 2L : 0L, second < 239 ? 2L : 3L);
        }
        assertThat(List.of(rig.partition(0).localStartOffset(), rig.partition(1).localStartOffset()))
                .containsExactly(3L, 2L);
    }

    private List<Long> offsetsAfterCompacting(long millis) throws IOException {
        var policy = new CompactionPolicy(1000, 2000, 1, HOUR, Long.MAX_VALUE);
        for (long left = millis; left > 0; left -= MINUTE) {
            rig.simulation.advance(MINUTE);
            rig.onLoop(() -> rig.lane.replica().compact(topic -> Optional.of(policy), 1000));
            rig.simulation.settle();
        }
        PartitionLog log = rig.partition(0);
        List<Long> offsets = new ArrayList<>();
        for (long next = 0; next < log.endOffset(); ) {
            LaneRig.Fetched fetched = rig.fetch(log, next, log.endOffset());
            MemoryRecords.readableRecords(fetched.bytes()).records().forEach(record -> offsets.add(record.offset()));
            next = fetched.span().nextOffset();
        }
        return offsets;
    }

    @ParameterizedTest
    @ValueSource(longs = {1, -1})
    void compactionGoesOnAndTombstonesHaveTheirTime(long years) throws IOException {
        open(1);
        write(0, "a", null);
        assertThat(offsetsAfterCompacting(MINUTE)).containsExactly(0L);
        restartWithSkew(years * YEAR);
        write(0, "b", null);
        write(0, "c", "old");
        assertThat(offsetsAfterCompacting(MINUTE)).containsExactly(0L, 1L, 2L);
        restartWithSkew(0);
        write(0, "c", "new");

        assertThat(offsetsAfterCompacting(MINUTE)).containsExactly(0L, 1L, 3L);
        assertThat(offsetsAfterCompacting(55 * MINUTE)).containsExactly(0L, 1L, 3L);
        assertThat(offsetsAfterCompacting(7 * MINUTE)).containsExactly(3L);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, -1})
    void aProducerIsRememberedThroughAWrongClockAndForgottenOnTime(long years) throws IOException {
        open(1);
        rig.append(0, Batches.idempotent(7, 0, 0, "before"));
        restartWithSkew(years * YEAR);
        expireAfter(MINUTE);
        assertThat(rig.append(0, Batches.idempotent(7, 0, 0, "before")).status())
                .isEqualTo(AppendResult.Status.DUPLICATE);
        rig.append(0, Batches.idempotent(8, 0, 0, "during"));
        restartWithSkew(0);

        expireAfter(55 * MINUTE);
        assertThat(rig.partition(0).activeProducers()).hasSize(2);
        expireAfter(7 * MINUTE);
        assertThat(rig.partition(0).activeProducers()).isEmpty();
    }

    /** The lane's time stays as it is, as it does on a follower. */
    @Test
    void aReplicaWhoseOwnClockWasBehindDropsNoTombstoneEarly() throws IOException {
        open(1);
        write(0, "a", null);
        write(0, "b", "value");
        assertThat(offsetsAfterCompacting(MINUTE)).containsExactly(0L, 1L);
        rig.lane.notePeersUpgraded(false);
        rig.simulation.skewWallClock(-YEAR);
        assertThat(offsetsAfterCompacting(MINUTE)).containsExactly(0L, 1L);
        rig.simulation.skewWallClock(0);

        assertThat(offsetsAfterCompacting(MINUTE)).containsExactly(0L, 1L);
    }

    @Test
    void anIdleLaneCountsItsIdleTimeAndNotTheTimeForWhichItWasStopped() throws IOException {
        open(1);
        write(0, "key", "value");
        rig.simulation.advance(50 * MINUTE + 1000);
        rig.losePower();
        rig.simulation.skip(24 * HOUR);
        rig.open();

        assertThat(waitMillisAt(0, 0) / HOUR).isEqualTo(24);
        expireAfter(9 * MINUTE);
        assertThat(rig.partition(0).startOffset()).isZero();
        expireAfter(2 * MINUTE);
        assertThat(rig.partition(0).startOffset()).isEqualTo(1);
    }

    @Test
    void theTimeIsSetBackOnlyOnceEveryPeerCanApplyThat() throws IOException {
        open(1);
        rig.lane.notePeersUpgraded(false);
        rig.simulation.skewWallClock(-YEAR);
        long index = rig.lane.replica().journalPosition().index().value();
        rig.simulation.advance(5000);
        assertThat(rig.lane.replica().journalPosition().index().value()).isEqualTo(index);

        rig.lane.notePeersUpgraded(true);
        rig.simulation.advance(5000);
        assertThat(rig.lane.replica().journalPosition().index().value()).isEqualTo(index + 1);
    }

    /** The clock leaves the true time again and again, each time by another amount, in a running node or at a start. */
    @Property(tries = 100)
    void noRecordGoesEarlyAndAllGoInTheEnd(@ForAll long seed) throws IOException {
        open(seed);
        Random random = rig.simulation.random();
        List<Long> appendedAtMinute = new ArrayList<>();
        List<String> skewHoursByMinute = new ArrayList<>();
        boolean isRight = true;
        long minute = 0;
        for (int step = 0; step < 60; step++) {
            int action = random.nextInt(10);
            if (action < 4) {
                write(0, "key", "x".repeat(random.nextInt(900)));
                appendedAtMinute.add(minute);
            } else if (action < 6) {
                long skewMillis = isRight ? rig.simulation.wrongSkewMillis() : 0;
                rig.simulation.skewWallClock(skewMillis);
                skewHoursByMinute.add(minute + ": " + skewMillis / HOUR);
                isRight = !isRight;
            } else if (action < 7) {
                rig.crashAndRecover();
            }
            int minutes = random.nextInt(8);
            minute += minutes;
            expireAfter(minutes * MINUTE);
            for (long appended :
                    appendedAtMinute.subList(0, (int) rig.partition(0).startOffset())) {
                // What is left of two jumps that nearly cancel is believed, like any step of up to 20 minutes.
                assertThat(minute - appended)
                        .as("the age at minute %d of a deleted record, after the skews %s", minute, skewHoursByMinute)
                        .isGreaterThanOrEqualTo(40);
            }
        }
        rig.simulation.skewWallClock(0);
        expireAfter(2000);
        write(1, "key", "new");
        expireAfter(HOUR + 2 * MINUTE);

        assertThat(rig.partition(1).segments())
                .as("after the skews %s", skewHoursByMinute)
                .isEmpty();
        // A record from a clock that was hours ahead begins to age anew when the right clock reaches its time.
        expireAfter(5 * HOUR);
        assertThat(rig.partition(0).segments())
                .as("after the skews %s", skewHoursByMinute)
                .isEmpty();
    }
}
