package dev.weir.cluster.raft;

import static dev.weir.cluster.raft.RaftRig.assertStored;
import static dev.weir.cluster.raft.RaftRig.command;
import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.sofa.jraft.rpc.RpcRequests.ErrorResponse;
import com.google.protobuf.Message;
import dev.weir.log.RaftVoters;
import dev.weir.log.lane.Lane;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RaftLaneTest {
    @Test
    void aMemberWhosePartnerIsLostGoesOnAloneWithAllThatItStored() throws Exception {
        try (RaftRig rig = RaftRig.roomy()) {
            rig.join(RaftRig.LEADER);
            assertStored(rig.send(
                    1,
                    0,
                    command(RaftRig.WRITE_TABLE, 14)
                            .putInt(1)
                            .putInt(1)
                            .put((byte) 7)
                            .putInt(1)
                            .put((byte) 8)));
            rig.member.close();

            rig.open(1000);

            Lane lane = rig.led.take();
            List<byte[]> table = new ArrayList<>();
            CompletableFuture.runAsync(
                            () -> lane.forEach((key, value) -> table.addAll(List.of(key, value))), lane.loop())
                    .get();
            assertThat(table).containsExactly(new byte[] {7}, new byte[] {8});
            assertThat(lane.leaderEpoch()).isGreaterThan(1000);
            assertThat(lane.mayAnswer()).isTrue();
            assertThat(rig.member.status().members()).isEqualTo(RaftVoters.only(rig.member.member()));
        }
    }

    @Test
    void aFullFollowerTakesADeleteButNoRecords() throws Exception {
        try (RaftRig rig = new RaftRig(Long.MAX_VALUE, 1 << 24)) {
            // Its spare journal file is made by the first upkeep.
            rig.tick();

            assertStored(rig.send(0, 0, command(RaftRig.ADVANCE_START, 28)));
            assertRefusedAsFull(rig.send(1, 0, command(RaftRig.APPEND, 100)));
            assertRefusedAsFull(rig.send(1, 0, command(RaftRig.WRITE_TABLE, 3 * 1024 * 1024)));
        }
    }

    @Test
    void aLeaderKeepsItsTermBesideAnIdleFollowerAndALongCopy() throws Exception {
        try (RaftRig rig = RaftRig.withTinyJournal()) {
            Lane lane = rig.elect();
            rig.writeUntilASnapshotIsOffered(lane, rig.others::refuseAppends);

            for (int ticks = 0; ticks < 20; ticks++) {
                rig.tickAfterHeartbeats();
                assertThat(lane.isOnline()).isTrue();
            }
        }
    }

    private static void assertRefusedAsFull(Message answer) {
        assertThat(answer)
                .isInstanceOfSatisfying(
                        ErrorResponse.class, it -> assertThat(it.getErrorMsg()).isEqualTo("the disk is full"));
    }
}
