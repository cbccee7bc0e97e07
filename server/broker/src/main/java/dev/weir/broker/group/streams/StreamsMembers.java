package dev.weir.broker.group.streams;

import static dev.weir.broker.stored.CoordinatorRecordTypes.STREAMS_GROUP;
import static dev.weir.broker.stored.CoordinatorRecordTypes.STREAMS_TOPOLOGY;
import static java.util.Objects.requireNonNull;

import dev.weir.broker.group.Group;
import dev.weir.broker.group.MemberRoster;
import dev.weir.broker.group.streams.StreamsGroupRecords.GroupRecord;
import dev.weir.broker.stored.FieldReader;
import dev.weir.nodesettings.StreamsGroupSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Streams group as its records have it, and what follows from them. */
final class StreamsMembers extends MemberRoster<StreamsMember> {
    final QueryRoutes routes = new QueryRoutes();
    final ReportedOffsets offsets;

    /** Who may be running a copy of each task, by the active task. */
    private final Map<Task, List<StreamsMember>> holders = new HashMap<>();

    private GroupRecord group = new GroupRecord(0, 0, null, null);
    private StreamsTopology topology = StreamsTopology.NONE;
    private @Nullable TaskLayout layout;

    StreamsMembers(Group host, Removal removal) {
        super(host, removal);
        offsets = new ReportedOffsets(host);
    }

    GroupRecord group() {
        return group;
    }

    StreamsTopology topology() {
        return topology;
    }

    TaskLayout layout() {
        if (layout == null || !layout.isCurrent(host.catalog())) {
            layout = new TaskLayout(topology, host.catalog());
        }
        return layout;
    }

    /** A task is active in one place, and a process has one copy of it, since its threads share their state directory. */
    boolean leavesFree(Task task, String processId, String formerId) {
        return holders.getOrDefault(task.asActive(), List.of()).stream()
                .filter(holder -> !holder.memberId().equals(formerId))
                .noneMatch(holder -> holder.profile().processId().equals(processId)
                        || (!task.standby() && holder.progress().held().containsKey(task)));
    }

    void replay(byte type, FieldReader key, byte @Nullable [] value) {
        if (type == STREAMS_GROUP) {
            group = StreamsGroupRecords.readGroup(requireNonNull(value));
        } else if (type == STREAMS_TOPOLOGY) {
            topology = value == null ? StreamsTopology.NONE : StreamsGroupRecords.readTopology(value);
            layout = null;
        } else {
            String memberId = key.string();
            replayMember(memberId, value == null ? null : StreamsGroupRecords.readMember(memberId, value));
        }
    }

    private void replayMember(String memberId, @Nullable StreamsMember member) {
        StreamsMember old = replace(memberId, member);
        if (old != null) {
            routes.remove(old);
            for (Task task : old.progress().held().keySet()) {
                holders.computeIfPresent(task.asActive(), (unused, members) -> {
                    members.removeIf(holder -> holder.memberId().equals(memberId));
                    return members.isEmpty() ? null : members;
                });
            }
        }
        if (member == null) {
            offsets.forget(memberId);
            return;
        }
        routes.add(member);
        for (Task task : member.progress().held().keySet()) {
            holders.computeIfAbsent(task.asActive(), unused -> new ArrayList<>(1))
                    .add(member);
        }
    }

    @Override
    protected long sessionTimeoutMillis(StreamsMember member) {
        return settings().sessionTimeoutMillis();
    }

    StreamsGroupSettings settings() {
        return new StreamsGroupSettings(host.limits().settingsOf(host.groupId()));
    }
}
