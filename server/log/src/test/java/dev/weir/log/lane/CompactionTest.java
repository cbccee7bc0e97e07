package dev.weir.log.lane;

import static dev.weir.log.lane.KeyedHistory.record;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.compaction.CompactionPolicy;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.segment.FileRead;
import dev.weir.log.segment.FileSlice;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.segment.Segment;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.FakeDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** When a lane compacts, what that costs, and what it does about each fault. */
class CompactionTest {
    private static final long NEVER = Long.MAX_VALUE;
    private static final long SEGMENT_MILLIS = 1000;
    private static final CompactionPolicy EAGER = new CompactionPolicy(0, NEVER, 0, NEVER, NEVER);

    private LaneRig rig;
    private KeyedHistory history;
    private CompactionPolicy policy = EAGER;
    private int keyBytes = 100_000;

    @BeforeEach
    void createPartition() throws IOException {
        rig = LaneRig.withPartitions(1, new RollPolicy(1500, SEGMENT_MILLIS));
        history = new KeyedHistory();
    }

    private PartitionLog log() {
        return rig.partition(0);
    }

    /** One batch, with a key for each letter. A capital is the tombstone of its small letter. */
    private AppendResult write(String keys) {
        long nowMillis = now();
        List<SimpleRecord> records = keys.chars()
                .mapToObj(key -> record(
                        nowMillis,
                        Character.toString(Character.toLowerCase(key)),
                        Character.isUpperCase(key) ? null : "x".repeat(100)))
                .toList();
        AppendResult result = rig.append(0, Batches.of(CompressionType.NONE, records));
        if (result.status() == AppendResult.Status.APPENDED) {
            history.appended(-1, records, nowMillis, nowMillis);
        }
        return result;
    }

    private void writeBatches(int count, String keys) {
        IntStream.range(0, count).forEach(unused -> write(keys));
    }

    private void startSweep() {
        rig.onLoop(() -> rig.lane.replica().compact(topic -> Optional.ofNullable(policy), keyBytes));
    }

    private void sweepAfter(long millis) {
        rig.simulation.advance(millis);
        startSweep();
        rig.simulation.settle();
    }

    private List<Integer> offsets() throws Exception {
        return history.check(rig, log(), policy);
    }

    private List<Path> rewrittenFiles() {
        return rig.disk.files(".log").stream()
                .filter(path -> !path.toString().endsWith("-0.log"))
                .toList();
    }

    @Test
    void anIdleActiveSegmentIsCompactedOnceItIsOldEnoughToRoll() throws Exception {
        write("abab");
        sweepAfter(SEGMENT_MILLIS - 1);
        assertThat(offsets()).containsExactly(0, 1, 2, 3);
        sweepAfter(1);
        assertThat(offsets()).containsExactly(2, 3);
        assertThat(log().startOffset()).isZero();
    }

    @Test
    void theMaximumLagRollsAndOverridesTheRatio() throws Exception {
        policy = new CompactionPolicy(0, 300, 1, NEVER, NEVER);
        write("aa");
        sweepAfter(299);
        assertThat(offsets()).containsExactly(0, 1);
        sweepAfter(1);
        assertThat(offsets()).containsExactly(1);
    }

    @Test
    void aPassWaitsForTheDirtyRatio() throws Exception {
        policy = new CompactionPolicy(0, NEVER, 0.5, NEVER, NEVER);
        write("abcd");
        sweepAfter(SEGMENT_MILLIS);
        write("abc");
        sweepAfter(SEGMENT_MILLIS);
        assertThat(offsets()).hasSize(7);
        write("a");
        sweepAfter(SEGMENT_MILLIS);
        assertThat(offsets()).containsExactly(3, 5, 6, 7);
    }

    @Test
    void aTombstonesTimeRunsFromItsFirstCompactionAndAcrossARestart() throws Exception {
        policy = new CompactionPolicy(0, NEVER, 0.5, 5000, NEVER);
        write("abAc");
        sweepAfter(60_000);
        rig.restartAfterPowerLoss();
        sweepAfter(4999);
        assertThat(offsets()).containsExactly(1, 2, 3);
        sweepAfter(1);
        assertThat(offsets()).containsExactly(1, 3);
    }

    @Test
    void theLastRecordStaysUntilAnotherFollowsAndIsNotReadAgainMeanwhile() throws Exception {
        policy = new CompactionPolicy(0, NEVER, 0.5, 5000, NEVER);
        write("abcAB");
        sweepAfter(SEGMENT_MILLIS);
        sweepAfter(5000);
        assertThat(offsets()).containsExactly(2, 4);

        long bytesRead = rig.disk.bytesRead();
        sweepAfter(5000);
        assertThat(rig.disk.bytesRead()).isEqualTo(bytesRead);

        write("d");
        sweepAfter(0);
        assertThat(offsets()).containsExactly(2, 5);
    }

    @Test
    void theMinimumLagCountsFromTheAppendOfRecordsThatArriveOld() throws Exception {
        policy = new CompactionPolicy(5000, NEVER, 0, NEVER, NEVER);
        rig.append(0, Batches.of("old", "new"));
        sweepAfter(4999);
        assertThat(rig.readAll(log())).hasSize(2);
        sweepAfter(1);
        assertThat(rig.readAll(log())).hasSize(1);
    }

    @Test
    void tombstonesOfManyPassesGoOnTimeFromStateOfBoundedSize() throws Exception {
        policy = new CompactionPolicy(0, 1, 0, 100_000, NEVER);
        for (int second = 0; second < 200; second++) {
            rig.append(0, Batches.of(CompressionType.NONE, List.of(tombstone("key" + second))));
            history.appended(-1, List.of(tombstone("key" + second)), now(), now());
            sweepAfter(1000);
        }
        // Those of the last 100 s must stay, and others may for a sixteenth of that.
        assertThat(offsets()).hasSizeBetween(100, 107);
        assertThat(log().encode().length - log().segments().size() * Segment.ENCODED_BYTES)
                .isLessThan(1200);
    }

    private long now() {
        return rig.lane.loop().nowMillis();
    }

    private SimpleRecord tombstone(String key) {
        return record(now(), key, null);
    }

    @Test
    void roomForOneKeyIsEnoughEvenWithinABatch() throws Exception {
        keyBytes = 0;
        write("abcabcabc");
        sweepAfter(SEGMENT_MILLIS);
        assertThat(offsets()).containsExactly(6, 7, 8);
    }

    @Test
    void smallSegmentsAreMergedUpToTheLimitsOnSizeAndTime() throws Exception {
        for (long mergeMillis : new long[] {NEVER, 2000}) {
            createPartition();
            policy = new CompactionPolicy(0, NEVER, 0, NEVER, mergeMillis);
            for (char key = 'a'; key < 'm'; key++) {
                write(Character.toString(key));
                rig.simulation.advance(SEGMENT_MILLIS);
            }
            sweepAfter(0);
            assertThat(offsets()).hasSize(12);
            assertThat(log().segments().stream().map(Segment::records))
                    .isEqualTo(mergeMillis == NEVER ? List.of(8, 4) : List.of(3, 3, 3, 3));
        }
    }

    @Test
    void aSegmentThatLosesNothingIsNotRewrittenAndACleanPartitionIsNotRead() throws Exception {
        write("abcdefghij");
        write("klmnopqrst");
        sweepAfter(SEGMENT_MILLIS);
        assertThat(log().compaction().cleanOffset()).isEqualTo(20);
        assertThat(rewrittenFiles()).isEmpty();

        rig.simulation.advance(1_400_000);
        List<Long> before = List.of(rig.disk.bytesRead(), rig.disk.syncs());
        sweepAfter(0);
        assertThat(List.of(rig.disk.bytesRead(), rig.disk.syncs())).isEqualTo(before);
    }

    @Test
    void aRetryOfACompactedBatchIsStillADuplicate() throws Exception {
        rig.append(0, Batches.idempotent(7, 0, 0, "first"));
        rig.append(0, Batches.of("second"));
        sweepAfter(SEGMENT_MILLIS);
        rig.restartAfterPowerLoss();

        assertThat(rig.append(0, Batches.idempotent(7, 0, 0, "first")).status())
                .isEqualTo(AppendResult.Status.DUPLICATE);
        rig.append(0, Batches.idempotent(7, 0, 1, "third"));
        assertThat(rig.readAll(log())).map(Batches.Stored::value).containsExactly("second", "third");
    }

    @Test
    void aThinnedBatchKeepsTheBrokersTimestamp() throws Exception {
        long appendMillis = now();
        var request = new AppendRequest(log().id(), Batches.of("old", "new"), TimestampType.LOG_APPEND_TIME, false);
        rig.<AppendResult>await(done -> rig.lane.append(request, done));
        sweepAfter(SEGMENT_MILLIS);
        assertThat(rig.readAll(log())).containsExactly(new Batches.Stored(1, appendMillis, "new"));
    }

    @Test
    void aFileThatIsBeingSentOutlivesItsReplacement() throws Exception {
        writeBatches(10, "abc");
        try (FileSlice slice = ((FileRead) log().read(0, 30)).locate(1, true)) {
            sweepAfter(SEGMENT_MILLIS);
            assertThat(rig.disk.files(".log")).isEqualTo(rewrittenFiles());
            ByteBuffer bytes = ByteBuffer.allocate(slice.span().sizeInBytes());
            slice.copy(bytes);
            assertThat(Batches.decode(bytes.flip())).map(Batches.Stored::offset).containsExactly(0L, 1L, 2L);
        }
    }

    @Test
    void aCrashAtAnyStepLosesNothingAndTheSameBytesComeOutInTheEnd() throws Exception {
        List<List<ByteBuffer>> outcomes = new ArrayList<>();
        for (boolean died = true; died; ) {
            createPartition();
            Arrays.asList("abcdefgh", "ijklmnoA", "pqrsttbb", "uvwxyzCi").forEach(this::write);
            rig.simulation.advance(SEGMENT_MILLIS);
            rig.disk.dieAfter(outcomes.size());
            try {
                sweepAfter(0);
                died = false;
            } catch (FakeDisk.ProcessDied expected) {
                rig.crashAndRecover();
            }
            rig.disk.dieAfter(NEVER);
            offsets();
            sweepAfter(0);
            assertThat(offsets()).hasSize(26);
            assertThat(rig.disk.files(".log")).hasSameSizeAs(log().segments());
            outcomes.add(rewrittenFiles().stream().map(rig.disk.contents()::get).toList());
        }
        assertThat(outcomes).hasSizeGreaterThan(30).containsOnly(outcomes.get(0));
    }

    @Test
    void compactionFreesADiskThatRefusesAppends() throws Exception {
        rig.disk.limitTo(rig.disk.usedBytes() + 150_000);
        int refusalsInARow = 0;
        while (refusalsInARow < 3) {
            refusalsInARow = write("abcdefgh").status() == AppendResult.Status.DISK_FULL ? refusalsInARow + 1 : 0;
            rig.simulation.advance(refusalsInARow * 3000L);
        }
        sweepAfter(SEGMENT_MILLIS);
        assertThat(offsets()).hasSize(8);
        assertThat(write("abcdefgh").status()).isEqualTo(AppendResult.Status.APPENDED);
    }

    @Test
    void withNoRoomAtAllAPassLeavesNoFileAndIsTriedAgain() throws Exception {
        writeBatches(10, "abc");
        rig.simulation.advance(SEGMENT_MILLIS);
        rig.disk.limitTo(rig.disk.usedBytes());
        sweepAfter(0);
        assertThat(offsets()).hasSize(30);
        assertThat(rewrittenFiles()).isEmpty();

        rig.disk.limitTo(NEVER);
        sweepAfter(30_000);
        assertThat(offsets()).hasSize(3);
    }

    @Test
    void aDamagedBatchIsNeverGivenANewChecksum() throws IOException {
        writeBatches(10, "abc");
        Path first = rig.disk.files("-0-0.log").get(0);
        rig.garbleSegment(first, 100);
        sweepAfter(SEGMENT_MILLIS);
        assertThat(rewrittenFiles()).isEmpty();
        assertThat(rig.disk.files(".log")).contains(first);
        assertThat(rig.lane.isOnline()).isTrue();
    }

    @Test
    void aMissingRewrittenFileIsDamageEvenBeforeACheckpointNamesIt() throws IOException {
        write("aa");
        sweepAfter(SEGMENT_MILLIS);
        Path rewritten = rewrittenFiles().get(0);
        rig.kill();
        rig.disk.deleteIfExists(rewritten);
        rig.open();
        rig.simulation.advance(1000);
        assertThat(rig.lane.replica().damage().finding()).contains(rewritten.toString());
    }

    @Test
    void aTopicThatStopsCompactingMidwayLosesNothingMore() throws Exception {
        writeBatches(10, "abc");
        startSweep();
        policy = null;
        rig.simulation.settle();
        assertThat(history.check(rig, log(), EAGER)).hasSize(30);
        assertThat(rewrittenFiles()).isEmpty();
    }

    @Test
    void aTopicThatIsDeletedAtAnyStepLeavesNoFile() throws Exception {
        for (int steps = 0; steps < 20; steps++) {
            createPartition();
            writeBatches(10, "abc");
            startSweep();
            IntStream.range(0, steps).forEach(unused -> rig.simulation.step());
            rig.update(new TopicUpdate(2, LaneRig.TOPIC, List.of(), LaneRig.SMALL_SEGMENTS));
            assertThat(rig.disk.files(".log")).isEmpty();
            assertThat(rig.disk.files(".index")).isEmpty();
        }
    }
}
