package dev.weir.broker.group.streams;

import static dev.weir.broker.stored.CoordinatorRecordTypes.STREAMS_GROUP;
import static dev.weir.broker.stored.CoordinatorRecordTypes.STREAMS_MEMBER;
import static dev.weir.broker.stored.CoordinatorRecordTypes.STREAMS_TOPOLOGY;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.TopicCreator;
import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupKind;
import dev.weir.broker.group.GroupLimits;
import dev.weir.broker.group.GroupMembers;
import dev.weir.broker.group.GroupRouter;
import dev.weir.broker.group.streams.StreamsGroupRecords.GroupRecord;
import dev.weir.log.table.TableChange;
import java.util.List;

/** Groups that use StreamsGroupHeartbeat. */
public final class StreamsGroupKind implements GroupKind {
    private static final List<Byte> RECORD_TYPES = List.of(STREAMS_GROUP, STREAMS_TOPOLOGY, STREAMS_MEMBER);

    private final TopicCreator creator;

    public StreamsGroupKind(TopicCreator creator) {
        this.creator = creator;
    }

    @Override
    public List<Byte> recordTypes() {
        return RECORD_TYPES;
    }

    @Override
    public GroupMembers newMembers(Group group) {
        return new StreamsGroup(group);
    }

    @Override
    public TableChange conversionOf(Group group) {
        return StreamsGroupRecords.putGroup(
                group.groupId(), new GroupRecord(0, group.members().emptySinceMillis(), null, null));
    }

    @Override
    public List<ApiHandler<?>> handlers(GroupRouter router, GroupLimits limits) {
        return List.of(
                new StreamsGroupHeartbeatHandler(router, this, creator), new StreamsGroupDescribeHandler(router));
    }
}
