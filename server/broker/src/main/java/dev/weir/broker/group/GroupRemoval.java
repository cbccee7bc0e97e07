package dev.weir.broker.group;

import dev.weir.broker.group.store.GroupRecords;
import dev.weir.log.PartitionId;
import dev.weir.log.table.TableChange;
import java.util.ArrayList;
import java.util.List;

/** What to take from a group: some of its offsets and, if it has no members, perhaps all else that is kept of it. */
record GroupRemoval(List<PartitionId> offsets, boolean membership) {
    static GroupRemoval wholeGroup(Group group) {
        return new GroupRemoval(group.offsets().partitionsWhere((partition, offset) -> true), true);
    }

    boolean isEmpty() {
        return offsets.isEmpty() && !membership;
    }

    List<TableChange> changes(Group group) {
        String groupId = group.groupId();
        List<TableChange> changes = new ArrayList<>();
        offsets.forEach(partition -> changes.add(GroupRecords.removeOffset(groupId, partition)));
        if (membership) {
            changes.addAll(group.membershipRemovals());
            changes.addAll(group.pending().removals(groupId));
        }
        return changes;
    }
}
