package dev.weir.broker.group.share;

import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupMembers;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.share.link.ShareOrder;
import dev.weir.broker.share.link.ShareStates;
import dev.weir.broker.stored.FieldReader;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.ShareGroupDescribeResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The membership of one share group, and the changes that an administrator makes to its offsets. */
final class ShareGroup implements GroupMembers {
    final ShareHeartbeats heartbeats;

    private final Group host;
    private final ShareMembers roster;
    private final ShareOrders orders;

    ShareGroup(Group host, ShareStates states) {
        this.host = host;
        roster = new ShareMembers(host);
        orders = new ShareOrders(host, roster, states);
        heartbeats = new ShareHeartbeats(host, roster, orders);
    }

    @Override
    public void replay(byte type, FieldReader key, byte @Nullable [] value) {
        roster.replay(type, key, value);
    }

    @Nullable
    Topic topic(String name) {
        return roster.topic(name);
    }

    /** Has the group begin afresh at these offsets. The topics are stored first, so that a deletion finds the state. */
    GroupResult resetOffsets(
            Collection<Topic> topics,
            Map<PartitionId, Long> offsets,
            Consumer<Errors> refuse,
            Consumer<Map<PartitionId, Errors>> done) {
        return change(
                refuse,
                () -> GroupResult.write(roster.adopt(topics.stream()), error -> {
                    if (error == Errors.NONE) {
                        orders.change(ShareOrder.Kind.RESET, offsets, endingChange(done));
                    } else {
                        endingChange(refuse).accept(error);
                    }
                }));
    }

    /** A topic is forgotten only once each of its partitions has dropped the state. */
    GroupResult deleteOffsets(Set<TopicId> topics, Consumer<Errors> refuse, Consumer<Map<TopicId, Errors>> done) {
        Stream<PartitionId> partitions = topics.stream()
                .map(host.catalog()::topic)
                .filter(Objects::nonNull)
                .flatMap(ShareOrders::partitionsOf);
        return change(
                refuse,
                () -> GroupResult.respond(
                        all -> orders.change(
                                ShareOrder.Kind.REMOVE,
                                all,
                                answers -> host.submit(
                                        endingChange(refuse),
                                        group -> forget(topics, answers, endingChange(refuse), endingChange(done)))),
                        ShareOrder.withoutValues(partitions)));
    }

    private GroupResult forget(
            Set<TopicId> topics,
            Map<PartitionId, Errors> answers,
            Consumer<Errors> refuse,
            Consumer<Map<TopicId, Errors>> done) {
        Map<TopicId, Errors> outcomes = new HashMap<>();
        answers.forEach((partition, error) ->
                outcomes.merge(partition.topic(), error, (one, other) -> one == Errors.NONE ? other : one));
        topics.forEach(topic -> outcomes.putIfAbsent(topic, Errors.NONE));
        return GroupResult.writeToFreeSpace(
                topics.stream()
                        .filter(topic -> outcomes.get(topic) == Errors.NONE)
                        .map(topic -> ShareGroupRecords.removeTopic(host.groupId(), topic))
                        .toList(),
                error -> {
                    if (error == Errors.NONE) {
                        done.accept(outcomes);
                    } else {
                        refuse.accept(error);
                    }
                });
    }

    private GroupResult change(Consumer<Errors> refuse, Supplier<GroupResult> firstStep) {
        return host.whenMembershipIsStored(() -> {
            if (!isEmpty() || orders.isChanging()) {
                return GroupResult.respond(
                        refuse, isEmpty() ? Errors.COORDINATOR_LOAD_IN_PROGRESS : Errors.NON_EMPTY_GROUP);
            }
            orders.beginChange();
            return firstStep.get();
        });
    }

    private <T> Consumer<T> endingChange(Consumer<T> reply) {
        return outcome -> {
            orders.endChange();
            reply.accept(outcome);
        };
    }

    @Override
    public GroupResult delete(Consumer<Errors> refuse, Supplier<GroupResult> removal) {
        if (roster.topics().isEmpty() && !orders.isChanging()) {
            return removal.get();
        }
        return deleteOffsets(Set.copyOf(roster.topics().keySet()), refuse, outcomes -> {
            Errors error = outcomes.values().stream()
                    .filter(each -> each != Errors.NONE)
                    .findAny()
                    .orElse(Errors.NONE);
            host.submit(
                    refuse,
                    group -> group.whenMembershipIsStored(() -> {
                        boolean isUnchanged = isEmpty() && equals(group.members());
                        return error == Errors.NONE && isUnchanged
                                ? delete(refuse, removal)
                                : GroupResult.respond(
                                        refuse, error != Errors.NONE ? error : Errors.COORDINATOR_LOAD_IN_PROGRESS);
                    }));
        });
    }

    ShareGroupDescribeResponseData.DescribedGroup shareDescribe() {
        ShareAssignment assignment = roster.assignment();
        return new ShareGroupDescribeResponseData.DescribedGroup()
                .setGroupId(host.groupId())
                .setGroupState(stateName())
                .setGroupEpoch(roster.epoch())
                .setAssignmentEpoch(roster.epoch())
                .setAssignorName(ShareAssignment.ASSIGNOR_NAME)
                .setMembers(roster.sessions().stream()
                        .map(session -> session.member)
                        .map(member -> new ShareGroupDescribeResponseData.Member()
                                .setMemberId(member.memberId())
                                .setMemberEpoch(roster.epoch())
                                .setRackId(member.rackId())
                                .setClientId(member.clientId())
                                .setClientHost(member.clientHost())
                                .setSubscribedTopicNames(
                                        member.topics().stream().sorted().toList())
                                .setAssignment(new ShareGroupDescribeResponseData.Assignment()
                                        .setTopicPartitions(assignment.of(
                                                member,
                                                (topic, partitions) ->
                                                        new ShareGroupDescribeResponseData.TopicPartitions()
                                                                .setTopicId(topic.id()
                                                                        .toUuid())
                                                                .setTopicName(topic.name())
                                                                .setPartitions(partitions)))))
                        .toList());
    }

    @Override
    public String groupType() {
        return "share";
    }

    @Override
    public String protocolType() {
        return "share";
    }

    @Override
    public String stateName() {
        return isEmpty() ? "Empty" : "Stable";
    }

    @Override
    public boolean isEmpty() {
        return roster.sessions().isEmpty();
    }

    @Override
    public boolean commitsOffsets() {
        return false;
    }

    @Override
    public Set<TopicId> sharedTopics() {
        return roster.topics().keySet();
    }

    @Override
    public long emptySinceMillis() {
        return 0;
    }

    @Override
    public Optional<Set<String>> subscribedTopics() {
        return Optional.of(roster.assignment().topics().map(Topic::name).collect(Collectors.toSet()));
    }

    @Override
    public Errors validateOffsetCommit(
            String memberId, @Nullable String instanceId, int epoch, Set<PartitionId> partitions) {
        return Errors.GROUP_ID_NOT_FOUND;
    }

    @Override
    public Errors validateTxnOffsetCommit(
            String memberId, @Nullable String instanceId, int epoch, Set<PartitionId> partitions) {
        return Errors.GROUP_ID_NOT_FOUND;
    }

    @Override
    public GroupResult leave(List<MemberIdentity> leavers, Consumer<LeaveGroupResponseData> reply) {
        return GroupResult.respond(reply, new LeaveGroupResponseData().setErrorCode(Errors.UNKNOWN_MEMBER_ID.code()));
    }

    @Override
    public void close() {
        orders.close();
    }
}
