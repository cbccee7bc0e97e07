package dev.weir.broker.group.consumer;

import static java.util.Objects.requireNonNullElse;

import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.consumer.ConsumerGroupRecords.GroupEpoch;
import dev.weir.log.PartitionId;
import dev.weir.log.table.TableChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * Stores the steps of members of either protocol. Targets do not overlap, so the steps of different members are stored side by
 * side. Whatever changes the members or the targets waits for those in flight.
 */
record MemberReconciler(Group host, ConsumerMembers roster, TargetAssignment targets) {
    /** A member as it has been stored, and whether that took it further than it was. */
    record Step(ConsumerMemberRecord member, int groupEpoch, boolean moved) {}

    /** The next request of any member shares out their partitions, which keeps this write small enough for a full disk. */
    GroupResult removeMembers(Set<String> memberIds, Consumer<Errors> reply) {
        List<TableChange> records = new ArrayList<>();
        memberIds.forEach(memberId -> records.add(ConsumerGroupRecords.removeMember(host.groupId(), memberId)));
        if (!records.isEmpty()) {
            records.add(nextEpoch(host.loop().nowMillis()));
            targets.invalidate();
        }
        return GroupResult.writeToFreeSpace(records, reply);
    }

    /** The member takes the place of the stored one, which is null for a newcomer and has another id for a successor. */
    GroupResult reconcile(
            @Nullable ConsumerMemberRecord stored,
            ConsumerMemberRecord arrived,
            Optional<Set<PartitionId>> owned,
            Consumer<Step> done,
            Consumer<Errors> refuse) {
        ConsumerMemberRecord member = arrived;
        String memberId = member.memberId();
        List<TableChange> records = new ArrayList<>();
        String formerId = stored == null ? memberId : stored.memberId();
        if (!formerId.equals(memberId)) {
            records.add(ConsumerGroupRecords.removeMember(host.groupId(), formerId));
        } else if (stored != null) {
            roster.renewSession(memberId);
        }
        int epoch = roster.epoch();
        boolean resubscribed = stored == null || !member.subscription().asksForSameAs(stored.subscription());
        if (resubscribed || !targets.isCurrent()) {
            if (host.isWritingMembership()) {
                return GroupResult.RETRY;
            }
            Stream<ConsumerMemberRecord> others =
                    roster.members().stream().filter(other -> !other.memberId().equals(formerId));
            Map<String, ConsumerMemberRecord> retargeted =
                    targets.compute(Stream.concat(others, Stream.of(member)), resubscribed);
            if (resubscribed || !retargeted.isEmpty()) {
                records.add(nextEpoch(roster.emptySinceMillis()));
                epoch++;
            }
            member = requireNonNullElse(retargeted.remove(memberId), member);
            retargeted.values().forEach(other -> records.add(put(other)));
        }
        ConsumerMemberRecord next = member.withProgress(member.progress()
                .reconcile(epoch, owned, partition -> !roster.heldByAnyone().contains(partition)));
        if (!next.equals(stored)) {
            records.add(put(next));
        }
        Step step = new Step(next, epoch, !next.equals(member));
        return GroupResult.write(records, error -> {
            if (error == Errors.NONE) {
                done.accept(step);
            } else {
                targets.invalidate();
                roster.onRefusedWrite(memberId, error, refuse);
            }
        });
    }

    private TableChange nextEpoch(long emptySinceMillis) {
        return ConsumerGroupRecords.putGroup(host.groupId(), new GroupEpoch(roster.epoch() + 1, emptySinceMillis));
    }

    TableChange put(ConsumerMemberRecord member) {
        return ConsumerGroupRecords.putMember(host.groupId(), member);
    }
}
