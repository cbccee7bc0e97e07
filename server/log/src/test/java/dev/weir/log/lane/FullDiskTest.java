package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.PartitionId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.SimStorage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A full disk refuses writes, keeps serving reads and deletes, and recovers by itself. */
class FullDiskTest {
    private LaneRig rig;

    @BeforeEach
    void createTopic() throws IOException {
        rig = LaneRig.withPartitions(2, LaneRig.SMALL_SEGMENTS);
    }

    private int appendUntilRefusedForGood() {
        int acknowledged = 0;
        for (int refusals = 0; refusals < 5; ) {
            AppendResult result = rig.append(0, Batches.of("x".repeat(130)));
            if (result.status() == AppendResult.Status.APPENDED) {
                assertThat(++acknowledged).isLessThan(5000);
                refusals = 0;
            } else {
                assertThat(result).isEqualTo(AppendResult.refused(AppendResult.Status.DISK_FULL));
                refusals++;
                rig.simulation.advance(1000);
            }
        }
        return acknowledged;
    }

    private void assertServesReadsAndDeletesAndRecovers(int acknowledged) throws IOException {
        assertThat(rig.readAll(rig.partition(0))).hasSize(acknowledged);
        assertThat(rig.advanceStart(0, acknowledged - 1)).isEqualTo(ProposalOutcome.APPLIED);
        rig.simulation.advance(3000);
        assertThat(rig.append(0, Batches.of("again")).baseOffset()).isEqualTo(acknowledged);

        rig.restartAfterPowerLoss();
        assertThat(rig.readAll(rig.partition(0))).hasSize(2);
    }

    @Test
    void whenWeirFillsItTheFloorIsLeft() throws IOException {
        rig.disk.limitTo(300_000);
        rig.simulation.advance(1000);
        int acknowledged = appendUntilRefusedForGood();

        assertThat(rig.disk.usedBytes()).isBetween(200_000L, 300_000 - SimStorage.FLOOR_BYTES / 2);
        assertThat(rig.<ProposalOutcome>await(done -> rig.lane.write(LaneRig.put("offset", "1"), done)))
                .isEqualTo(ProposalOutcome.APPLIED);
        assertServesReadsAndDeletesAndRecovers(acknowledged);
    }

    @Test
    void whenAnotherProcessTakesTheLastByte() throws IOException {
        rig.fill(0, 500);
        rig.disk.limitTo(rig.disk.usedBytes());

        assertServesReadsAndDeletesAndRecovers(500 + appendUntilRefusedForGood());
    }

    @Test
    void aLaneStartsAgainAndAgainWithNoByteFree() throws IOException {
        rig.fill(0, 500);
        for (int start = 0; start < 5; start++) {
            rig.kill();
            rig.disk.limitTo(0);
            rig.open();
            rig.simulation.advance(2000);
            assertThat(rig.readAll(rig.partition(0))).hasSize(500);
        }
        rig.disk.limitTo(rig.disk.usedBytes());

        assertServesReadsAndDeletesAndRecovers(500 + appendUntilRefusedForGood());
    }

    @Test
    void anAppendThatIsBarredWhileItWaitsIsRefused() {
        AtomicBoolean barred = new AtomicBoolean();
        List<AppendResult.Status> results = new ArrayList<>();
        rig.onLoop(() -> {
            for (int size : List.of(5000, 10)) {
                var request = new AppendRequest(
                        new PartitionId(LaneRig.TOPIC, 0),
                        Batches.of("x".repeat(size)),
                        TimestampType.CREATE_TIME,
                        false,
                        barred::get);
                rig.lane.append(request, result -> results.add(result.status()));
            }
        });
        barred.set(true);
        rig.simulation.settle();

        assertThat(results).containsExactly(AppendResult.Status.APPENDED, AppendResult.Status.DISK_FULL);
    }

    @Test
    void tableWritesLeaveRoomInTheJournalForADelete() throws IOException {
        rig.fill(0, 500);
        rig.simulation.advance(10_000);
        rig.disk.limitTo(0);
        int acknowledged = 500 + appendUntilRefusedForGood();
        ProposalOutcome outcome = ProposalOutcome.APPLIED;
        for (int i = 0; i < 2000 && outcome == ProposalOutcome.APPLIED; i++) {
            outcome = rig.await(done -> rig.lane.write(LaneRig.put("offset", "1"), done));
        }

        assertThat(outcome).isEqualTo(ProposalOutcome.DISK_FULL);
        assertThat(rig.advanceStart(0, acknowledged)).isEqualTo(ProposalOutcome.APPLIED);
        assertThat(rig.disk.files(".log")).isEmpty();
    }
}
