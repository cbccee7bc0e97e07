package dev.weir.broker.group;

import dev.weir.broker.api.ApiHandler;
import dev.weir.log.table.TableChange;
import java.util.List;
import java.util.Optional;

/** One protocol for a group's membership, as the coordinator sees it. Callable from any thread. */
public interface GroupKind {
    /** The first is that of the group's own record, whose removal ends the membership. Every key starts with the group id. */
    List<Byte> recordTypes();

    /** A membership that has had no record yet. */
    GroupMembers newMembers(Group group);

    /** The record that makes a group of another kind, which has no members, an empty one of this kind. */
    TableChange conversionOf(Group group);

    /** The records that make the members those of a group of this kind. Empty if it cannot serve them. */
    default Optional<List<TableChange>> takeOver(Group group, GroupHandover handover) {
        return Optional.empty();
    }

    List<ApiHandler<?>> handlers(GroupRouter router, GroupLimits limits);
}
