package dev.weir.broker.group.consumer;

import static dev.weir.broker.stored.CoordinatorRecordTypes.CONSUMER_GROUP;
import static java.util.Objects.requireNonNull;

import dev.weir.broker.group.Group;
import dev.weir.broker.group.MemberRoster;
import dev.weir.broker.group.consumer.ConsumerGroupRecords.GroupEpoch;
import dev.weir.broker.stored.FieldReader;
import dev.weir.log.PartitionId;
import dev.weir.nodesettings.GroupSettings;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A consumer group as its records have it. */
final class ConsumerMembers extends MemberRoster<ConsumerMemberRecord> {
    private final Set<PartitionId> heldByAnyone = new HashSet<>();
    private GroupEpoch group = new GroupEpoch(0, 0);
    private int classicMembers;

    ConsumerMembers(Group host, Removal removal) {
        super(host, removal);
    }

    int epoch() {
        return group.epoch();
    }

    long emptySinceMillis() {
        return group.emptySinceMillis();
    }

    boolean areAllClassic() {
        return classicMembers == members().size();
    }

    Set<PartitionId> heldByAnyone() {
        return heldByAnyone;
    }

    void replay(byte type, FieldReader key, byte @Nullable [] value) {
        if (type == CONSUMER_GROUP) {
            group = ConsumerGroupRecords.readGroup(requireNonNull(value));
            return;
        }
        String memberId = key.string();
        ConsumerMemberRecord member = value == null ? null : ConsumerGroupRecords.readMember(memberId, value);
        ConsumerMemberRecord old = replace(memberId, member);
        if (old != null) {
            classicMembers -= old.isClassic() ? 1 : 0;
            old.progress().held().keySet().forEach(heldByAnyone::remove);
        }
        if (member != null) {
            classicMembers += member.isClassic() ? 1 : 0;
            heldByAnyone.addAll(member.progress().held().keySet());
        }
    }

    @Override
    protected long sessionTimeoutMillis(ConsumerMemberRecord member) {
        MemberSubscription.Classic classic = member.subscription().classic();
        return classic != null
                ? classic.sessionTimeoutMillis()
                : host.limits().settingsOf(host.groupId()).get(GroupSettings.SESSION_TIMEOUT_MS);
    }

    /** A static classic member stops without a word, so there is no telling whether it has. */
    @Override
    protected boolean mayHaveClosed(ConsumerMemberRecord member) {
        return member.isClassic() || super.mayHaveClosed(member);
    }

    /** A classic member learns what it must give up only when it joins again, so it has as long for that. */
    void awaitRejoin(ConsumerMemberRecord member) {
        if (!revocationOf(member).isRunning()) {
            revocationOf(member).expireIn(member.rebalanceTimeoutMillis());
        }
    }
}
