package dev.weir.broker.group.classic;

import org.apache.kafka.common.message.DescribeGroupsResponseData.DescribedGroup;
import org.apache.kafka.common.message.DescribeGroupsResponseData.DescribedGroupMember;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.JoinGroupResponseData.JoinGroupResponseMember;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;

/** A group's state in the form of Kafka's responses. */
final class ClassicReplies {
    private ClassicReplies() {}

    static JoinGroupResponseData joinError(Errors error, String memberId) {
        return new JoinGroupResponseData().setErrorCode(error.code()).setMemberId(memberId);
    }

    static SyncGroupResponseData syncError(Errors error) {
        return new SyncGroupResponseData().setErrorCode(error.code());
    }

    /** Only the leader learns who else is in the group. */
    static JoinGroupResponseData joined(ClassicMembership group, ClassicMember member) {
        JoinGroupResponseData response = new JoinGroupResponseData()
                .setGenerationId(group.generation.number())
                .setProtocolType(group.protocolType)
                .setProtocolName(group.generation.protocolName())
                .setLeader(group.roster.leaderId())
                .setMemberId(member.id());
        if (group.roster.isLeader(member)) {
            for (ClassicMember each : group.roster.members()) {
                response.members()
                        .add(new JoinGroupResponseMember()
                                .setMemberId(each.id())
                                .setGroupInstanceId(each.record().instanceId())
                                .setMetadata(each.metadata(group.generation.protocolName())
                                        .get()));
            }
        }
        return response;
    }

    static SyncGroupResponseData synced(ClassicMembership group, ClassicMember member) {
        return new SyncGroupResponseData()
                .setProtocolType(group.protocolType)
                .setProtocolName(group.generation.protocolName())
                .setAssignment(member.record().assignment().get());
    }

    /** The protocol, subscriptions and assignments are shown only while they hold, that is, in a stable group. */
    static DescribedGroup described(ClassicMembership group) {
        boolean stable = group.state == GroupState.STABLE;
        DescribedGroup described = new DescribedGroup()
                .setGroupState(group.state.wireName())
                .setProtocolType(group.protocolType)
                .setProtocolData(stable ? group.generation.protocolName() : "");
        for (ClassicMember member : group.roster.members()) {
            DescribedGroupMember row = new DescribedGroupMember()
                    .setMemberId(member.id())
                    .setGroupInstanceId(member.record().instanceId())
                    .setClientId(member.record().clientId())
                    .setClientHost(member.record().clientHost());
            if (stable) {
                row.setMemberMetadata(
                                member.metadata(group.generation.protocolName()).get())
                        .setMemberAssignment(member.record().assignment().get());
            }
            described.members().add(row);
        }
        return described;
    }
}
