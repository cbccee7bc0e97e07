package dev.weir.broker.group.share;

import static java.util.Objects.requireNonNull;
import static org.apache.kafka.common.requests.ShareGroupHeartbeatRequest.JOIN_GROUP_MEMBER_EPOCH;
import static org.apache.kafka.common.requests.ShareGroupHeartbeatRequest.LEAVE_GROUP_MEMBER_EPOCH;

import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.RequestOrigin;
import dev.weir.broker.group.share.ShareGroupRecords.ShareMember;
import dev.weir.log.table.TableChange;
import dev.weir.nodesettings.ShareGroupSettings;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/** Joining, staying and leaving. A member has nothing to give up first, so each reply brings it to the group's epoch. */
record ShareHeartbeats(Group host, ShareMembers roster, ShareOrders orders) {
    GroupResult heartbeat(
            ShareGroupHeartbeatRequestData request,
            RequestOrigin origin,
            Consumer<ShareGroupHeartbeatResponseData> reply) {
        ShareMembers.Session session = roster.withId(request.memberId());
        Consumer<Errors> refuse = error -> reply.accept(refusal(new ApiError(error)));
        if (host.isWriting(ShareGroupRecords.memberKey(host.groupId(), request.memberId()))) {
            return GroupResult.RETRY;
        } else if (session == null && request.memberEpoch() != JOIN_GROUP_MEMBER_EPOCH) {
            return GroupResult.respond(refuse, Errors.UNKNOWN_MEMBER_ID);
        } else if (session == null && orders.isChanging()) {
            return GroupResult.respond(refuse, Errors.COORDINATOR_LOAD_IN_PROGRESS);
        } else if (session == null && roster.sessions().size() >= host.limits().maxMembers()) {
            return GroupResult.respond(refuse, Errors.GROUP_MAX_SIZE_REACHED);
        } else if (request.memberEpoch() > roster.epoch()) {
            return GroupResult.respond(refuse, Errors.FENCED_MEMBER_EPOCH);
        } else if (request.memberEpoch() == LEAVE_GROUP_MEMBER_EPOCH) {
            var left = new ShareGroupHeartbeatResponseData()
                    .setMemberId(request.memberId())
                    .setMemberEpoch(LEAVE_GROUP_MEMBER_EPOCH);
            return host.whenMembershipIsStored(() -> roster.remove(
                    request.memberId(),
                    error -> reply.accept(error == Errors.NONE ? left : refusal(new ApiError(error)))));
        }
        if (session != null) {
            roster.renew(session);
        }
        List<TableChange> records = changesOf(session == null ? null : session.member, request, origin);
        GroupResult result = GroupResult.write(
                records,
                error -> reply.accept(error == Errors.NONE ? responseTo(request) : refusal(new ApiError(error))));
        return records.isEmpty() ? result : host.whenMembershipIsStored(() -> result);
    }

    /** A field that is null is as the member last gave it. */
    private List<TableChange> changesOf(
            @Nullable ShareMember known, ShareGroupHeartbeatRequestData request, RequestOrigin origin) {
        ShareMember member = new ShareMember(
                request.memberId(),
                request.rackId() == null && known != null ? known.rackId() : request.rackId(),
                origin.clientId(),
                origin.clientHost(),
                request.subscribedTopicNames() == null
                        ? requireNonNull(known).topics()
                        : Set.copyOf(request.subscribedTopicNames()));
        List<TableChange> records =
                roster.adopt(member.topics().stream().map(roster::topic).filter(Objects::nonNull));
        if (!member.equals(known)) {
            records.add(ShareGroupRecords.putMember(host.groupId(), member));
        }
        if (!records.isEmpty()) {
            records.add(roster.nextEpoch());
        }
        return records;
    }

    private ShareGroupHeartbeatResponseData responseTo(ShareGroupHeartbeatRequestData request) {
        orders.initialize();
        ShareMembers.Session session = requireNonNull(roster.withId(request.memberId()));
        ShareAssignment assignment = roster.assignment();
        var response = new ShareGroupHeartbeatResponseData()
                .setMemberId(request.memberId())
                .setMemberEpoch(roster.epoch())
                .setHeartbeatIntervalMs(roster.settings().get(ShareGroupSettings.HEARTBEAT_INTERVAL_MS));
        // A member names its topics again after an error or a timeout, when it may have missed a reply.
        if (session.toldAssignment != assignment.number
                || request.subscribedTopicNames() != null
                || request.memberEpoch() != roster.epoch()) {
            session.toldAssignment = assignment.number;
            response.setAssignment(new ShareGroupHeartbeatResponseData.Assignment()
                    .setTopicPartitions(assignment.of(
                            session.member,
                            (topic, partitions) -> new ShareGroupHeartbeatResponseData.TopicPartitions()
                                    .setTopicId(topic.id().toUuid())
                                    .setPartitions(partitions))));
        }
        return response;
    }

    static ShareGroupHeartbeatResponseData refusal(ApiError error) {
        return new ShareGroupHeartbeatResponseData()
                .setErrorCode(error.error().code())
                .setErrorMessage(error.messageWithFallback());
    }
}
