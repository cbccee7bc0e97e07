package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.log.ProposalOutcome;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.archive.StoreMark;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.partition.TierPolicy;
import dev.weir.log.partition.TierUsage;
import dev.weir.log.segment.Segment;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.Batches.Stored;
import dev.weir.log.sim.FakeArchive;
import dev.weir.log.sim.FakeDisk;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TieringManagerTest {
    private static final TierPolicy NOTHING_LOCAL = new TierPolicy(true, new RetentionPolicy(-1, 0), false);

    private static final TierPolicy KEEP_LOCAL = new TierPolicy(true, RetentionPolicy.FOREVER, false);

    private LaneRig rig;
    private FakeArchive archive;
    private TierPolicy policy = NOTHING_LOCAL;

    private void open(long seed) throws IOException {
        rig = new LaneRig(seed);
        archive = new FakeArchive(rig.simulation.background());
        rig.archive = archive;
        rig.open();
        rig.update(new TopicUpdate(1, LaneRig.TOPIC, List.of(0), LaneRig.SMALL_SEGMENTS));
    }

    private void sweep() {
        rig.onLoop(() -> rig.lane.replica().tier(topic -> Optional.of(policy)));
    }

    private void passSeconds(int seconds) {
        for (int second = 0; second < seconds; second++) {
            sweep();
            rig.simulation.advance(1000);
        }
    }

    private List<ObjectName> recorded() {
        return rig.partition(0).segments().stream()
                .filter(Segment::isUploaded)
                .map(segment -> segment.object().name())
                .toList();
    }

    @Property(tries = 80)
    void throughCrashesDeletesAndAFailingStoreNothingIsLostAndNoObjectIsLeft(@ForAll long seed) throws IOException {
        open(seed);
        Random random = rig.simulation.random();
        Map<Long, String> acknowledged = new TreeMap<>();
        long[] deletedBelow = {0};
        for (int step = 0; step < 250; step++) {
            archive.failWhen(() -> random.nextInt(12) == 0);
            PartitionLog log = rig.partition(0);
            int action = random.nextInt(100);
            if (action < 60) {
                String value = step + "x".repeat(random.nextInt(600));
                rig.onLoop(() -> rig.lane.append(LaneRig.request(0, Batches.of(value), false), result -> {
                    if (result.status() == AppendResult.Status.APPENDED) {
                        acknowledged.put(result.baseOffset(), value);
                    }
                }));
            } else if (action < 92) {
                rig.simulation.skip(700);
                sweep();
            } else if (action < 96) {
                long offset = log.startOffset()
                        + random.nextLong(1 + (log.endOffset() - log.startOffset()) / (1 + random.nextInt(4)));
                rig.onLoop(() -> rig.lane.advanceStart(
                        log, offset, outcome -> deletedBelow[0] = Math.max(deletedBelow[0], offset)));
            } else {
                rig.crashAndRecover();
                archive.failWhen(() -> false);
                assertHolds(acknowledged, deletedBelow[0]);
            }
            for (int left = random.nextInt(12); left > 0; left--) {
                rig.simulation.step();
            }
        }
        archive.failWhen(() -> false);
        passSeconds(3 * FakeArchive.ORPHAN_AGE_SECONDS);

        assertThat(archive.objectionOf(rig.lane.id())).isNull();
        assertHolds(acknowledged, deletedBelow[0]);
        assertThat(archive.names()).containsExactlyInAnyOrderElementsOf(recorded());
        assertThat(rig.partition(0).awaitingUpload()).isEmpty();
        assertThat(rig.disk.files(".log")).hasSizeLessThanOrEqualTo(1);
    }

    private void assertHolds(Map<Long, String> acknowledged, long deletedBelow) throws IOException {
        PartitionLog log = rig.partition(0);
        assertThat(log.startOffset()).isGreaterThanOrEqualTo(deletedBelow);
        Map<Long, String> read = rig.readAll(log).stream().collect(Collectors.toMap(Stored::offset, Stored::value));
        acknowledged.forEach(
                (offset, value) -> assertThat(read.get(offset)).isEqualTo(offset < log.startOffset() ? null : value));
    }

    @Test
    void aReplayThatIsCutShortDoesNotBringBackHalfOfAnEvictedSegment() throws IOException {
        open(1);
        rig.fill(0, 3);
        rig.<Boolean>await(rig.lane.replica()::checkpoint);
        rig.fill(0, 11);
        passSeconds(2);
        assertThat(rig.partition(0).localStartOffset()).isPositive();
        for (int changes = 0; changes < 12; changes++) {
            rig.kill();
            rig.disk.dieAfter(changes);
            assertThat(catchThrowable(rig::open)).isInstanceOf(FakeDisk.ProcessDied.class);
        }
        rig.kill();
        rig.open();

        assertThat(rig.readAll(rig.partition(0))).hasSize(14);
    }

    @Test
    void theLocalLimitKeepsTheNewestSegments() throws IOException {
        open(1);
        policy = new TierPolicy(true, new RetentionPolicy(-1, 3000), false);
        rig.fill(0, 70);
        passSeconds(3);

        assertThat(TierUsage.of(rig.partition(0))).isEqualTo(new TierUsage(3 * 7 * 203, 9 * 7 * 203, 0));
        assertThat(rig.partition(0).localStartOffset()).isEqualTo(49);
        assertThat(rig.disk.files(".log")).hasSize(3);
    }

    @Test
    void anIdlePartitionLeavesTheDiskWhole() throws IOException {
        open(1);
        policy = new TierPolicy(true, new RetentionPolicy(5000, -1), false);
        rig.fill(0, 3);
        passSeconds(4);
        assertThat(archive.names()).isEmpty();

        passSeconds(6);

        assertThat(rig.partition(0).localStartOffset()).isEqualTo(3);
        assertThat(rig.readAll(rig.partition(0))).hasSize(3);
    }

    @Test
    void nothingLeavesTheDiskWhileTheStoreIsDown() throws IOException {
        open(1);
        archive.failWhen(() -> true);
        rig.fill(0, 70);
        passSeconds(20);

        assertThat(TierUsage.of(rig.partition(0))).isEqualTo(new TierUsage(70 * 203, 0, 63 * 203));
    }

    @Test
    void aDamagedSegmentIsNotUploaded() throws IOException {
        open(1);
        rig.fill(0, 70);
        rig.disk.flipBit(rig.disk.files("-0-0-0.log").get(0), 150);
        passSeconds(5);

        assertThat(archive.names()).isEmpty();
        assertThat(rig.partition(0).localStartOffset()).isZero();
    }

    @Test
    void aSegmentWhoseObjectHasVanishedIsUploadedAgainBeforeItLeavesTheDisk() throws IOException {
        open(1);
        policy = KEEP_LOCAL;
        rig.fill(0, 70);
        passSeconds(200);
        archive.delete(rig.lane.id(), recorded().subList(0, 1));
        policy = NOTHING_LOCAL;
        passSeconds(1);
        assertThat(rig.disk.files(".log")).hasSize(2);

        passSeconds(15);
        assertThat(rig.disk.files(".log")).hasSize(1);
        assertThat(rig.readAll(rig.partition(0))).hasSize(70);
    }

    @Test
    void aFollowerPutsBackObjectsThatVanishWithinAMinute() throws IOException {
        open(1);
        policy = KEEP_LOCAL;
        rig.fill(0, 70);
        passSeconds(200);
        List<ObjectName> names = recorded();
        rig.onLoop(rig.lane::resign);
        archive.delete(rig.lane.id(), names);
        passSeconds(63);

        assertThat(archive.names()).hasSize(9).containsExactlyInAnyOrderElementsOf(names);
    }

    @Test
    void anUnknownObjectStaysForItsAgeWhateverRestartsAndTheClockDoButOneOfDeletedRecordsGoesAtOnce()
            throws IOException {
        open(1);
        rig.fill(0, 15);
        rig.restartAfterPowerLoss();
        passSeconds(3);
        ObjectName deleted = recorded().get(0);
        ObjectName own = recorded().get(1);
        ObjectName unknown = new ObjectName(own.segment(), own.term() - 1);
        archive.plant(rig.lane.id(), unknown);
        rig.advanceStart(0, 7);
        rig.restartAfterPowerLoss();
        assertThat(archive.names()).contains(deleted);

        for (int restart = 0; restart < 3; restart++) {
            passSeconds(30);
            assertThat(archive.names()).containsExactlyInAnyOrder(own, unknown);
            rig.simulation.stepWallClock(TimeUnit.DAYS.toMillis(365));
            rig.restartAfterPowerLoss();
        }
        passSeconds(2 * FakeArchive.ORPHAN_AGE_SECONDS);
        assertThat(archive.names()).containsExactly(own);
    }

    /** Leaves a lane that has 14 of its 20 records in the store, and a store in which its twin has gone on. */
    private List<ObjectName> openBackupOfALaneThatWentOn() throws IOException {
        open(1);
        rig.fill(0, 20);
        passSeconds(3);
        rig.restartAfterPowerLoss();
        rig.fill(0, 20);
        passSeconds(3);
        FakeArchive store = archive;

        open(1);
        rig.fill(0, 20);
        passSeconds(3);
        archive.copyFrom(store);
        rig.restartAfterPowerLoss();
        return archive.names();
    }

    private void assertChangesNothing(List<ObjectName> stored, String objection) throws IOException {
        long localStart = rig.partition(0).localStartOffset();
        rig.advanceStart(0, 7);
        for (int restart = 0; restart < 5; restart++) {
            passSeconds(FakeArchive.ORPHAN_AGE_SECONDS);
            assertThat(archive.objectionOf(rig.lane.id())).contains(objection);
            rig.restartAfterPowerLoss();
        }
        assertThat(archive.names()).containsExactlyInAnyOrderElementsOf(stored);
        assertThat(rig.partition(0).localStartOffset()).isEqualTo(localStart);
    }

    @Test
    void aBackupChangesNothingHoweverOftenItIsStartedUntilItTakesTheStoreOver() throws IOException {
        List<ObjectName> stored = openBackupOfALaneThatWentOn();
        rig.fill(0, 50);
        assertChangesNothing(stored, "is behind it");

        archive.takeOver();
        passSeconds(10);
        assertThat(archive.objectionOf(rig.lane.id())).isNull();
        assertThat(rig.partition(0).localStartOffset()).isEqualTo(63);
        assertThat(archive.names()).hasSize(recorded().size() + 3);
        passSeconds(2 * FakeArchive.ORPHAN_AGE_SECONDS);
        assertThat(archive.names()).containsExactlyInAnyOrderElementsOf(recorded());
        assertThat(rig.readAll(rig.partition(0))).hasSize(63);
    }

    @Test
    void aBackupIsKnownByTheObjectsOfAStoreWithoutMarks() throws IOException {
        List<ObjectName> stored = openBackupOfALaneThatWentOn();
        archive.removeMarks();
        assertChangesNothing(stored, "has yet to write");
    }

    @Test
    void aLaneStopsOnceItsTwinHasMarkedTheStore() throws IOException {
        open(1);
        rig.fill(0, 20);
        passSeconds(3);
        StoreMark own = archive.readMark(rig.lane.id()).latest();
        archive.removeMarks();
        archive.writeMark(rig.lane.id(), new StoreMark(own.sequence(), own.token() + 1));
        List<ObjectName> stored = archive.names();
        rig.fill(0, 20);

        assertChangesNothing(stored, "has diverged");
    }

    @Test
    void anEmptyStoreGetsNothingAndTheRightOneIsUsedOnceItIsBack() throws IOException {
        open(1);
        rig.fill(0, 20);
        passSeconds(3);
        FakeArchive mount = new FakeArchive(rig.simulation.background());
        mount.copyFrom(archive);
        archive.wipe();
        rig.fill(0, 20);
        assertChangesNothing(List.of(), "has none of the objects");

        archive.copyFrom(mount);
        passSeconds(10);
        assertThat(rig.partition(0).localStartOffset()).isEqualTo(35);
        assertThat(rig.readAll(rig.partition(0))).hasSize(33);
    }

    @Test
    void anUploadOfAnotherTermIsNotRecorded() throws IOException {
        open(1);
        rig.fill(0, 8);
        rig.restartAfterPowerLoss();
        long hash = rig.partition(0).segments().get(0).objectOf(1).contentHash();
        LaneCommand stale = new LaneCommand.Uploaded(rig.partition(0).id(), 0, hash, rig.lane.leaderEpoch() - 1);

        assertThat(rig.<ProposalOutcome>await(done -> rig.lane.propose(stale, done)))
                .isEqualTo(ProposalOutcome.APPLIED);
        assertThat(recorded()).isEmpty();
    }
}
