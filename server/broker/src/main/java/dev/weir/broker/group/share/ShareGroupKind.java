package dev.weir.broker.group.share;

import static dev.weir.broker.stored.CoordinatorRecordTypes.SHARE_GROUP;
import static dev.weir.broker.stored.CoordinatorRecordTypes.SHARE_MEMBER;
import static dev.weir.broker.stored.CoordinatorRecordTypes.SHARE_TOPIC;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupKind;
import dev.weir.broker.group.GroupLimits;
import dev.weir.broker.group.GroupMembers;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.GroupRouter;
import dev.weir.broker.share.link.ShareStates;
import dev.weir.log.table.TableChange;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** Groups that use ShareGroupHeartbeat. As in Kafka, a name belongs to a share group or to a group of another kind, until that is deleted. */
public final class ShareGroupKind implements GroupKind {
    private static final List<Byte> RECORD_TYPES = List.of(SHARE_GROUP, SHARE_MEMBER, SHARE_TOPIC);

    private final ShareStates states;

    public ShareGroupKind(ShareStates states) {
        this.states = states;
    }

    @Override
    public List<Byte> recordTypes() {
        return RECORD_TYPES;
    }

    @Override
    public GroupMembers newMembers(Group group) {
        return new ShareGroup(group, states);
    }

    @Override
    public TableChange conversionOf(Group group) {
        return ShareGroupRecords.putGroup(group.groupId(), 0);
    }

    @Override
    public List<ApiHandler<?>> handlers(GroupRouter router, GroupLimits limits) {
        return List.of(
                new ShareGroupHeartbeatHandler(router, this),
                new ShareGroupDescribeHandler(router),
                new DescribeShareGroupOffsetsHandler(router, states),
                new AlterShareGroupOffsetsHandler(router, this),
                new DeleteShareGroupOffsetsHandler(router));
    }

    /** Runs the operation if the group is a share group. */
    static GroupResult onExisting(Group group, Consumer<ApiError> refuse, Function<ShareGroup, GroupResult> operation) {
        if (group.members() instanceof ShareGroup share) {
            return operation.apply(share);
        }
        String what = group.exists()
                ? "is a " + group.members().groupType() + " group, and not a share group"
                : "does not exist";
        return GroupResult.respond(refuse, new ApiError(Errors.GROUP_ID_NOT_FOUND, "The group " + what + "."));
    }

    /** Likewise, but it first makes the group if the name is free. */
    GroupResult onNewOrExisting(Group group, Consumer<ApiError> refuse, Function<ShareGroup, GroupResult> operation) {
        if (group.members() instanceof ShareGroup) {
            // Its deletion may be under way.
            return group.whenMembershipIsStored(() -> onExisting(group, refuse, operation));
        } else if (group.exists()) {
            return onExisting(group, refuse, operation);
        } else if (!group.peersAreUpgraded()) {
            return GroupResult.respond(
                    refuse,
                    new ApiError(
                            Errors.COORDINATOR_NOT_AVAILABLE,
                            "Share groups can be used once every node has been upgraded."));
        }
        return group.isWriting()
                ? GroupResult.RETRY
                : group.joinAs(
                        this,
                        error -> refuse.accept(new ApiError(error)),
                        members -> onExisting(group, refuse, operation));
    }
}
