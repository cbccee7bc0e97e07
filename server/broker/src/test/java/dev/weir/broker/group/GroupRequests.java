package dev.weir.broker.group;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.apache.kafka.common.message.ConsumerProtocolSubscription;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData.JoinGroupRequestProtocol;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestPartition;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestTopic;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupRequestData.SyncGroupRequestAssignment;
import org.apache.kafka.common.protocol.MessageUtil;

/** Requests about the one group that most tests use. */
final class GroupRequests {
    static final String GROUP = "readers";
    static final String TOPIC = "quakes";
    static final int SESSION_MILLIS = 10_000;
    static final int REBALANCE_MILLIS = 60_000;

    private GroupRequests() {}

    /** Subscribes to {@link #TOPIC}, with the "range" protocol unless others are named. */
    static JoinGroupRequestData join(String memberId, String... protocols) {
        JoinGroupRequestData request = new JoinGroupRequestData()
                .setGroupId(GROUP)
                .setMemberId(memberId)
                .setProtocolType("consumer")
                .setSessionTimeoutMs(SESSION_MILLIS)
                .setRebalanceTimeoutMs(REBALANCE_MILLIS);
        byte[] subscription = MessageUtil.toVersionPrefixedBytes(
                (short) 3, new ConsumerProtocolSubscription().setTopics(List.of(TOPIC)));
        for (String name : protocols.length == 0 ? List.of("range") : List.of(protocols)) {
            request.protocols().add(new JoinGroupRequestProtocol().setName(name).setMetadata(subscription));
        }
        return request;
    }

    /** A leader gives each member {@link #share}. */
    static SyncGroupRequestData sync(JoinGroupResponseData joined) {
        return new SyncGroupRequestData()
                .setGroupId(GROUP)
                .setMemberId(joined.memberId())
                .setGenerationId(joined.generationId())
                .setAssignments(joined.members().stream()
                        .map(member -> new SyncGroupRequestAssignment()
                                .setMemberId(member.memberId())
                                .setAssignment(share(member.memberId(), joined.generationId())))
                        .toList());
    }

    static byte[] share(String memberId, int generation) {
        return (memberId + "@" + generation).getBytes(UTF_8);
    }

    static HeartbeatRequestData heartbeat(JoinGroupResponseData joined) {
        return new HeartbeatRequestData()
                .setGroupId(GROUP)
                .setMemberId(joined.memberId())
                .setGenerationId(joined.generationId());
    }

    static LeaveGroupRequestData leave(String memberId, String instanceId) {
        return new LeaveGroupRequestData()
                .setGroupId(GROUP)
                .setMembers(List.of(new MemberIdentity().setMemberId(memberId).setGroupInstanceId(instanceId)));
    }

    /** For partition 0, from outside the group. */
    static OffsetCommitRequestData commit(String topic, long offset, String metadata) {
        OffsetCommitRequestPartition partition = new OffsetCommitRequestPartition()
                .setCommittedOffset(offset)
                .setCommittedLeaderEpoch(7)
                .setCommittedMetadata(metadata);
        return new OffsetCommitRequestData()
                .setGroupId(GROUP)
                .setTopics(List.of(new OffsetCommitRequestTopic().setName(topic).setPartitions(List.of(partition))));
    }

    static OffsetCommitRequestData commitAs(JoinGroupResponseData joined, String topic, long offset) {
        return commit(topic, offset, "")
                .setMemberId(joined.memberId())
                .setGenerationIdOrMemberEpoch(joined.generationId());
    }
}
