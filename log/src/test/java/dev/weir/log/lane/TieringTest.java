package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.Outcome;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.Partition;
import dev.weir.log.partition.Retention;
import dev.weir.log.partition.TierPolicy;
import dev.weir.log.partition.TierUsage;
import dev.weir.log.segment.Segment;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.Batches.Stored;
import dev.weir.log.sim.FakeArchive;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TieringTest {
    private static final TierPolicy NOTHING_LOCAL = new TierPolicy(true, new Retention(-1, 0), false);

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
            Partition log = rig.partition(0);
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
        passSeconds(30);

        assertHolds(acknowledged, deletedBelow[0]);
        assertThat(archive.names()).containsExactlyInAnyOrderElementsOf(recorded());
        assertThat(rig.partition(0).awaitingUpload()).isEmpty();
        assertThat(rig.disk.files(".log")).hasSizeLessThanOrEqualTo(1);
    }

    private void assertHolds(Map<Long, String> acknowledged, long deletedBelow) throws IOException {
        Partition log = rig.partition(0);
        assertThat(log.startOffset()).isGreaterThanOrEqualTo(deletedBelow);
        Map<Long, String> read = rig.readAll(log).stream().collect(Collectors.toMap(Stored::offset, Stored::value));
        acknowledged.forEach(
                (offset, value) -> assertThat(read.get(offset)).isEqualTo(offset < log.startOffset() ? null : value));
    }

    @Test
    void theLocalLimitKeepsTheNewestSegments() throws IOException {
        open(1);
        policy = new TierPolicy(true, new Retention(-1, 3000), false);
        rig.fill(0, 70);
        passSeconds(3);

        assertThat(TierUsage.of(rig.partition(0))).isEqualTo(new TierUsage(3 * 7 * 203, 9 * 7 * 203, 0));
        assertThat(rig.partition(0).localStartOffset()).isEqualTo(49);
        assertThat(rig.disk.files(".log")).hasSize(3);
    }

    @Test
    void anIdlePartitionLeavesTheDiskWhole() throws IOException {
        open(1);
        policy = new TierPolicy(true, new Retention(5000, -1), false);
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
    void aSegmentWhoseObjectHasVanishedStaysOnTheDisk() throws IOException {
        open(1);
        policy = new TierPolicy(true, Retention.FOREVER, false);
        rig.fill(0, 70);
        passSeconds(2);
        archive.delete(rig.lane.id(), recorded().subList(0, 1));
        policy = NOTHING_LOCAL;
        passSeconds(3);

        assertThat(rig.disk.files(".log")).hasSize(2);
        assertThat(rig.readAll(rig.partition(0))).hasSize(70);
    }

    @Test
    void anObjectThatWasMissingOnceGetsASecondLook() throws IOException {
        open(1);
        policy = new TierPolicy(true, Retention.FOREVER, false);
        rig.fill(0, 8);
        passSeconds(2);
        Segment segment = rig.partition(0).segments().get(0);
        ByteBuffer content = ByteBuffer.allocate((int) segment.object().contentBytes());
        archive.read(segment.object(), content, 0);
        archive.delete(rig.lane.id(), recorded());
        policy = NOTHING_LOCAL;
        passSeconds(3);
        archive.upload(segment.object(), (into, position) -> into.put(content.flip()), () -> false);
        passSeconds(100);
        assertThat(segment.isLocal()).isTrue();

        passSeconds(20);

        assertThat(segment.isLocal()).isFalse();
    }

    @Test
    void theSweepTakesADeposedLeadersObjectAndSparesASuccessors() throws IOException {
        open(1);
        rig.fill(0, 8);
        rig.restartAfterPowerLoss();
        passSeconds(2);
        ObjectName own = recorded().get(0);
        ObjectName successors = new ObjectName(own.segment(), own.term() + 1);
        archive.plant(rig.lane.id(), new ObjectName(own.segment(), own.term() - 1));
        archive.plant(rig.lane.id(), successors);
        passSeconds(15);

        assertThat(archive.names()).containsExactlyInAnyOrder(own, successors);
    }

    @Test
    void anUploadOfAnotherTermIsNotRecorded() throws IOException {
        open(1);
        rig.fill(0, 8);
        rig.restartAfterPowerLoss();
        long hash = rig.partition(0).segments().get(0).objectOf(1).contentHash();
        Command stale = new Command.Uploaded(rig.partition(0).id(), 0, hash, rig.lane.leaderEpoch() - 1);

        assertThat(rig.<Outcome>await(done -> rig.lane.propose(stale, done))).isEqualTo(Outcome.APPLIED);
        assertThat(recorded()).isEmpty();
    }
}
