package dev.weir.broker.group.classic;

import static dev.weir.broker.stored.CoordinatorRecordTypes.MEMBERSHIP;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.group.ClassicMemberRecord;
import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupHandover;
import dev.weir.broker.group.GroupKind;
import dev.weir.broker.group.GroupLimits;
import dev.weir.broker.group.GroupMembers;
import dev.weir.broker.group.GroupRouter;
import dev.weir.log.table.TableChange;
import java.util.List;
import java.util.Optional;

/** Groups that use JoinGroup, SyncGroup and Heartbeat. */
public final class ClassicGroupKind implements GroupKind {
    private static final List<Byte> RECORD_TYPES = List.of(MEMBERSHIP);

    @Override
    public List<Byte> recordTypes() {
        return RECORD_TYPES;
    }

    @Override
    public GroupMembers newMembers(Group group) {
        return new ClassicGroup(group);
    }

    @Override
    public TableChange conversionOf(Group group) {
        GroupMembers former = group.members();
        return new MembershipRecord(former.protocolType(), 0, "", "", former.emptySinceMillis(), List.of())
                .put(group.groupId());
    }

    @Override
    public Optional<List<TableChange>> takeOver(Group group, GroupHandover handover) {
        List<ClassicMemberRecord> members = handover.members();
        var record = new MembershipRecord(
                group.members().protocolType(),
                handover.generation(),
                ClassicMembers.electProtocol(members),
                members.get(0).memberId(),
                group.loop().nowMillis(),
                members);
        return Optional.of(List.of(record.put(group.groupId())));
    }

    @Override
    public List<ApiHandler<?>> handlers(GroupRouter router, GroupLimits limits) {
        return List.of(
                new JoinGroupHandler(router, this, limits),
                new SyncGroupHandler(router),
                new HeartbeatHandler(router),
                new DescribeGroupsHandler(router));
    }
}
