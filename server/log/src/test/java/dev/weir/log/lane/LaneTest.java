package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.EpochEnd;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.SimStorage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a lane promises about its cost and its commands. */
class LaneTest {

    @Test
    void oneSyncCoversAppendsToManyPartitions() throws IOException {
        LaneRig rig = LaneRig.withPartitions(10, LaneRig.SMALL_SEGMENTS);
        rig.fill(0, 1);
        long syncs = rig.disk.syncs();
        List<AppendResult> results = new ArrayList<>();
        rig.onLoop(() -> IntStream.range(0, 10)
                .forEach(partition ->
                        rig.lane.append(LaneRig.request(partition, Batches.of("v"), false), results::add)));
        rig.simulation.settle();

        assertThat(results).hasSize(10).allMatch(result -> result.status() == AppendResult.Status.APPENDED);
        assertThat(rig.disk.syncs() - syncs).isEqualTo(1);
    }

    @Test
    void aCachingAppendIsAcknowledgedWithNoSyncAndSurvivesAKill() throws IOException {
        LaneRig rig = LaneRig.withPartitions(1, LaneRig.SMALL_SEGMENTS);
        rig.fill(0, 1);
        long syncs = rig.disk.syncs();
        AppendResult result = rig.await(done -> rig.lane.append(LaneRig.request(0, Batches.of("v"), true), done));

        assertThat(result.baseOffset()).isEqualTo(1);
        assertThat(rig.disk.syncs()).isEqualTo(syncs);
        rig.kill();
        rig.open();
        assertThat(rig.partition(0).endOffset()).isEqualTo(2);
    }

    @Test
    void anIdleLaneTouchesNoFileAndEmptyPartitionsHaveNone() throws IOException {
        LaneRig rig = LaneRig.withPartitions(1000, LaneRig.SMALL_SEGMENTS);
        rig.simulation.advance(1_000_000);
        Map<Path, ByteBuffer> files = rig.disk.contents();
        long syncs = rig.disk.syncs();
        rig.simulation.advance(3_600_000);

        assertThat(rig.disk.files(".log")).isEmpty();
        assertThat(rig.disk.contents()).isEqualTo(files);
        assertThat(rig.disk.syncs()).isEqualTo(syncs);
    }

    @Test
    void aCheckpointCostsWhatChanged() throws IOException {
        LaneRig rig = LaneRig.withPartitions(1000, new RollPolicy(1 << 20, Long.MAX_VALUE));
        rig.fill(0, 400);

        List<Long> sizes =
                rig.disk.files(".checkpoint").stream().map(rig.disk::sizeOf).toList();
        assertThat(sizes).hasSizeGreaterThan(2);
        assertThat(sizes.get(0)).isGreaterThan(50_000);
        assertThat(sizes.subList(1, sizes.size())).allMatch(size -> size < 500);
    }

    @Test
    void theJournalIsRecycledAndRecoveryReadsOnlyItsEnd() throws IOException {
        LaneRig rig = LaneRig.withPartitions(1, new RollPolicy(1 << 20, Long.MAX_VALUE));
        rig.fill(0, 5000);
        long journalBytes =
                rig.disk.files(".journal").stream().mapToLong(rig.disk::sizeOf).sum();
        assertThat(journalBytes).isLessThan(4 * SimStorage.TINY.checkpointBytes());

        long bytesRead = rig.disk.bytesRead();
        rig.restartAfterPowerLoss();
        assertThat(rig.disk.bytesRead() - bytesRead).isLessThan(2 * journalBytes);
        assertThat(rig.readAll(rig.partition(0))).hasSize(5000);
    }

    @Test
    void spaceComesBackOnAnIdleLane() throws IOException {
        LaneRig rig = LaneRig.withPartitions(1, new RollPolicy(1 << 20, Long.MAX_VALUE));
        for (int i = 0; i < 200; i++) {
            rig.append(0, Batches.of("x".repeat(3000)));
        }
        assertThat(rig.disk.usedBytes()).isGreaterThan(600_000);

        rig.advanceStart(0, 200);
        assertThat(rig.disk.files(".log")).isEmpty();
        rig.simulation.advance(5000);
        assertThat(rig.disk.usedBytes())
                .isLessThan(5L * SimStorage.TINY.journal().freshFileBytes());
    }

    @Test
    void appendsWaitInOrderWhileTheDiskIsBehind() throws IOException {
        LaneRig rig = LaneRig.withPartitions(1, LaneRig.SMALL_SEGMENTS);
        List<Long> offsets = new ArrayList<>();
        rig.onLoop(() -> IntStream.range(0, 2000)
                .forEach(i -> rig.lane.append(
                        LaneRig.request(0, Batches.of("x".repeat(130)), true),
                        result -> offsets.add(result.baseOffset() - i))));
        long mostJournalBytes = 0;
        while (rig.simulation.step()) {
            mostJournalBytes = Math.max(
                    mostJournalBytes,
                    rig.disk.files(".journal").stream()
                            .mapToLong(rig.disk::sizeOf)
                            .sum());
        }

        assertThat(offsets).hasSize(2000).containsOnly(0L);
        assertThat(mostJournalBytes).isLessThan(8 * SimStorage.TINY.checkpointBytes());
    }

    @Test
    void aRepeatedOrLateTopicUpdateChangesNothing() throws IOException {
        LaneRig rig = LaneRig.withPartitions(2, LaneRig.SMALL_SEGMENTS);
        TopicUpdate creation = new TopicUpdate(1, LaneRig.TOPIC, List.of(0, 1), LaneRig.SMALL_SEGMENTS);
        rig.fill(0, 50);
        rig.update(creation);
        assertThat(rig.partition(0).endOffset()).isEqualTo(50);

        rig.update(new TopicUpdate(2, LaneRig.TOPIC, List.of(), LaneRig.SMALL_SEGMENTS));
        rig.update(creation);
        rig.restartAfterPowerLoss();
        assertThat(rig.partition(0)).isNull();
        assertThat(rig.lane.topicsVersion()).isEqualTo(2);
        assertThat(rig.disk.files(".log")).isEmpty();
        assertThat(rig.append(0, Batches.of("v")).status()).isEqualTo(AppendResult.Status.UNKNOWN_PARTITION);
    }

    @Test
    void replayWritesTheSameBytesAsTheFirstApply() throws IOException {
        List<Map<Path, ByteBuffer>> outcomes = new ArrayList<>();
        for (boolean crashes : List.of(false, true)) {
            LaneRig rig = LaneRig.withPartitions(2, new RollPolicy(3000, 700));
            for (int i = 0; i < 200; i++) {
                rig.fill(i % 2, 1);
                rig.simulation.advance(37);
            }
            if (crashes) {
                rig.simulation.stepWallClock(123_456);
                rig.restartAfterPowerLoss();
            }
            rig.simulation.advance(700_000);
            Map<Path, ByteBuffer> segments = rig.disk.contents();
            segments.keySet().removeIf(path -> !path.toString().contains("segments"));
            outcomes.add(segments);
        }
        assertThat(outcomes.get(1)).hasSizeGreaterThan(20).isEqualTo(outcomes.get(0));
    }

    @Test
    void eachEpochEndsWhereTheNextOneWasFirstWritten() throws IOException {
        LaneRig rig = LaneRig.withPartitions(1, LaneRig.SMALL_SEGMENTS);
        for (int batches : List.of(0, 3, 0, 4)) {
            rig.fill(0, batches);
            rig.restartAfterPowerLoss();
        }
        IntFunction<EpochEnd> endOf = epoch -> rig.partition(0).endOfEpoch(epoch, rig.lane.leaderEpoch());

        assertThat(IntStream.rangeClosed(1, 6).mapToObj(endOf))
                .containsExactly(
                        new EpochEnd(1, 0),
                        new EpochEnd(2, 3),
                        new EpochEnd(2, 3),
                        new EpochEnd(4, 7),
                        new EpochEnd(5, 7),
                        EpochEnd.UNKNOWN);
        rig.advanceStart(0, 5);
        assertThat(endOf.apply(2)).isEqualTo(new EpochEnd(2, 5));
    }
}
