package dev.weir.broker.group;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class MixedGroupTest {
    private final GroupRig rig = new GroupRig();

    @Test
    void aMemberThatSyncsJustAfterItsGroupBecameClassicIsAskedToJoinAgain() {
        // With no partitions to pass on, one join each settles the group.
        rig.catalog.delete(GroupRequests.TOPIC);
        var consumer = new ConsumerGroupHeartbeatRequestData()
                .setGroupId(GroupRequests.GROUP)
                .setMemberId("m")
                .setRebalanceTimeoutMs(GroupRequests.REBALANCE_MILLIS)
                .setSubscribedTopicNames(List.of())
                .setTopicPartitions(List.of());
        rig.send(consumer, 1, ConsumerGroupHeartbeatResponseData.class);
        String first = rig.newcomer("range", "sticky").response().memberId();
        String second = rig.newcomer("range", "sticky").response().memberId();
        String outvoted = rig.newcomer("sticky", "range").response().memberId();
        rig.send(consumer.setMemberEpoch(-1), 1, ConsumerGroupHeartbeatResponseData.class);
        rig.join(GroupRequests.join(first, "range", "sticky"));
        rig.join(GroupRequests.join(second, "range", "sticky"));
        JoinGroupResponseData joined =
                rig.join(GroupRequests.join(outvoted, "sticky", "range")).response();
        rig.join(GroupRequests.join(first, "range", "sticky"));
        assertThat(rig.state()).isEqualTo("PreparingRebalance");

        var sync = GroupRequests.sync(joined).setProtocolName(joined.protocolName());

        assertThat(Errors.forCode(rig.send(sync, 5, SyncGroupResponseData.class)
                        .response()
                        .errorCode()))
                .isEqualTo(Errors.REBALANCE_IN_PROGRESS);
    }
}
