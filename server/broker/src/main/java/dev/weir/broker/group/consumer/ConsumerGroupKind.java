package dev.weir.broker.group.consumer;

import static dev.weir.broker.stored.CoordinatorRecordTypes.CONSUMER_GROUP;
import static dev.weir.broker.stored.CoordinatorRecordTypes.CONSUMER_MEMBER;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupHandover;
import dev.weir.broker.group.GroupKind;
import dev.weir.broker.group.GroupLimits;
import dev.weir.broker.group.GroupMembers;
import dev.weir.broker.group.GroupRouter;
import dev.weir.broker.group.consumer.ConsumerGroupRecords.GroupEpoch;
import dev.weir.log.table.TableChange;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Groups that use ConsumerGroupHeartbeat. */
public final class ConsumerGroupKind implements GroupKind {
    private static final List<Byte> RECORD_TYPES = List.of(CONSUMER_GROUP, CONSUMER_MEMBER);

    @Override
    public List<Byte> recordTypes() {
        return RECORD_TYPES;
    }

    @Override
    public GroupMembers newMembers(Group group) {
        return new ConsumerGroup(group);
    }

    @Override
    public TableChange conversionOf(Group group) {
        return ConsumerGroupRecords.putGroup(
                group.groupId(), new GroupEpoch(0, group.members().emptySinceMillis()));
    }

    @Override
    public Optional<List<TableChange>> takeOver(Group group, GroupHandover handover) {
        TableChange own = ConsumerGroupRecords.putGroup(
                group.groupId(),
                new GroupEpoch(handover.generation(), group.members().emptySinceMillis()));
        return new ClassicConsumers(group.catalog())
                .takeOver(handover)
                .map(members -> Stream.concat(
                                Stream.of(own),
                                members.stream().map(member -> ConsumerGroupRecords.putMember(group.groupId(), member)))
                        .toList());
    }

    @Override
    public List<ApiHandler<?>> handlers(GroupRouter router, GroupLimits limits) {
        return List.of(new ConsumerGroupHeartbeatHandler(router, this), new ConsumerGroupDescribeHandler(router));
    }
}
