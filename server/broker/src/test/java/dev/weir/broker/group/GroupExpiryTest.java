package dev.weir.broker.group;

import static dev.weir.broker.group.GroupRequests.TOPIC;
import static dev.weir.broker.group.GroupRequests.commit;
import static dev.weir.broker.group.GroupRequests.commitAs;
import static dev.weir.broker.group.GroupRig.RETENTION_MILLIS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GroupExpiryTest {
    private static final long SWEEP_MILLIS = RETENTION_MILLIS / 10;

    private final GroupRig rig = new GroupRig();

    @Test
    void aStableGroupLosesOnlyTheOffsetsOfTopicsThatItNoLongerReads() {
        rig.catalog.create("old");
        var member = rig.stableAlone();
        rig.commit(commitAs(member, TOPIC, 1));
        rig.commit(commitAs(member, "old", 2));
        rig.advanceWithHeartbeats(RETENTION_MILLIS + SWEEP_MILLIS, member);
        assertThat(List.of(TOPIC, "old")).map(rig::committed).containsExactly(1L, -1L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"connect", "consumer"})
    void membersWithOpaqueMetadataKeepEveryOffset(String protocolType) {
        var request = GroupRequests.join("").setProtocolType(protocolType).setGroupInstanceId("worker");
        request.protocols().find("range").setMetadata(new byte[] {0, 0, 127, -1, -1, -1});
        var member = rig.join(request).response();
        rig.sync(member);
        rig.commit(commitAs(member, TOPIC, 1));
        rig.advanceWithHeartbeats(RETENTION_MILLIS + SWEEP_MILLIS, member);
        assertThat(rig.committed(TOPIC)).isEqualTo(1);
    }

    @Test
    void retentionCountsFromWhenTheGroupEmptiedAndThenNothingIsLeft() {
        var member = rig.stableAlone();
        rig.commit(commitAs(member, TOPIC, 1));
        rig.advanceWithHeartbeats(RETENTION_MILLIS, member);
        rig.leave(member.memberId(), null);
        rig.sim.advance(RETENTION_MILLIS / 2);
        rig.restart();
        rig.sim.advance(RETENTION_MILLIS / 2 - 1);
        assertThat(rig.committed(TOPIC)).isEqualTo(1);

        rig.sim.advance(2 * SWEEP_MILLIS);
        assertThat(rig.state()).isEqualTo("Dead");
        assertThat(rig.table.size()).isZero();
        assertThat(rig.sim.pendingAlarms()).isZero();
    }

    @Test
    void aSweepSparesAnOffsetThatIsBeingCommitted() {
        rig.commit(commit(TOPIC, 1, ""));
        rig.sim.advance(RETENTION_MILLIS - 1);
        rig.table.hold();
        rig.send(commit(TOPIC, 2, ""), 9, OffsetCommitResponseData.class);
        rig.sim.advance(SWEEP_MILLIS);
        rig.table.release();

        assertThat(rig.committed(TOPIC)).isEqualTo(2);
    }

    @Test
    void aClientsOwnRetentionTimeWins() {
        rig.catalog.create("kept");
        rig.send(commit(TOPIC, 1, "").setRetentionTimeMs(1_000), 4, OffsetCommitResponseData.class);
        rig.send(commit("kept", 2, "").setRetentionTimeMs(Long.MAX_VALUE), 4, OffsetCommitResponseData.class);
        rig.sim.advance(SWEEP_MILLIS);
        assertThat(rig.committed(TOPIC)).isEqualTo(-1);
        rig.sim.advance(2 * RETENTION_MILLIS);
        assertThat(rig.committed("kept")).isEqualTo(2);
    }

    @Test
    void theSweepFindsOffsetsOfATopicDeletedJustBeforeACrash() {
        rig.commit(commit(TOPIC, 1, ""));
        rig.catalog.delete(TOPIC);
        rig.restart();
        rig.sim.advance(SWEEP_MILLIS);
        assertThat(rig.table.size()).isZero();
    }

    @Test
    void idleGroupsShareOneAlarm() {
        for (int i = 0; i < 100; i++) {
            rig.commit(commit(TOPIC, 1, "").setGroupId("group-" + i));
        }
        assertThat(rig.sim.pendingAlarms()).isEqualTo(1);
    }
}
