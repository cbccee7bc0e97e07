package dev.weir.broker.group;

import static dev.weir.log.Invariants.invariant;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.group.store.CommittedOffset;
import dev.weir.broker.group.store.ConsumerMemberRecord;
import dev.weir.broker.group.store.GroupRecords;
import dev.weir.broker.group.store.MembershipRecord;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.GrowthPriority;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;
import dev.weir.log.table.StateTable;
import dev.weir.log.transaction.TransactionNumber;
import dev.weir.nodesettings.LimitSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.Errors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The groups of one coordinator lane. */
final class GroupCoordinator {
    private static final Logger LOG = LoggerFactory.getLogger(GroupCoordinator.class);

    private final TermTable table;
    private final Catalog catalog;
    private final GroupLimits limits;
    private final OffsetExpiry expiry;
    private final StateBudget.Account account;
    private final Map<String, Group> groups = new HashMap<>();
    private final Set<TopicId> justDeletedTopics = new HashSet<>();
    private boolean sweepScheduled;
    private boolean wasFull;

    GroupCoordinator(StateTable table, Catalog catalog, GroupLimits limits) {
        this.table = new TermTable(table);
        this.catalog = catalog;
        this.limits = limits;
        this.account = table.budget().openAccount();
        this.expiry = new OffsetExpiry(catalog, limits.offsetRetentionMillis());
    }

    /** Callable from any thread. */
    Loop loop() {
        return table.loop();
    }

    boolean mayAnswer() {
        return table.mayAnswer();
    }

    /** Sends those who wait to the next coordinator. */
    void resign() {
        table.end();
        account.close();
        List.copyOf(groups.values()).forEach(group -> group.members().sendAway());
    }

    void load() {
        // Restoring starts timers that lead to writes, so it waits until the whole table has proved readable.
        List<Runnable> restores = new ArrayList<>();
        GroupRecords.Visitor visitor = new GroupRecords.Visitor() {
            @Override
            public void membership(String groupId, MembershipRecord membership) {
                restores.add(() -> group(groupId).asClassicGroup().restore(membership));
            }

            @Override
            public void consumerGroup(String groupId, int epoch, long emptySinceMillis) {
                restores.add(() -> group(groupId).asConsumerGroup().restore(epoch, emptySinceMillis));
            }

            @Override
            public void consumerMember(String groupId, ConsumerMemberRecord member) {
                restores.add(() -> group(groupId).asConsumerGroup().restore(member));
            }

            @Override
            public void offset(String groupId, PartitionId partition, CommittedOffset offset) {
                restores.add(() -> group(groupId).offsets().put(partition, offset));
                restores.add(() -> group(groupId).writes().restored(offset));
            }

            @Override
            public void pending(
                    String groupId,
                    long producerId,
                    PartitionId partition,
                    TransactionNumber number,
                    CommittedOffset offset) {
                restores.add(() -> group(groupId).pending().put(producerId, number, partition, offset));
                restores.add(() -> group(groupId).writes().restored(offset));
            }
        };
        table.forEach((key, value) -> GroupRecords.read(key, value, visitor));
        restores.forEach(Runnable::run);
        scheduleSweep();
    }

    void withGroup(String groupId, Consumer<Errors> refuse, Consumer<Group> action) {
        invariant(loop().isCurrent(), "a group was used outside its loop");
        if (!table.mayAnswer()) {
            refuse.accept(Errors.NOT_COORDINATOR);
            return;
        }
        Group group = group(groupId);
        if (group.gate().isClosed()) {
            group.gate().defer(() -> withGroup(groupId, refuse, action));
            return;
        }
        action.accept(group);
        dropIfUnused(group);
        scheduleSweep();
    }

    /** For a group that is being asked about, and so is counted already. */
    boolean hasRoom() {
        boolean fits = groups.size() <= limits.maxGroups();
        if (!fits && !wasFull) {
            LOG.warn("New groups are refused: {} ({}) is reached", LimitSettings.GROUPS_MAX, limits.maxGroups());
        }
        wasFull = !fits;
        return fits && table.budget().admits(StateKind.GROUPS, 1, GrowthPriority.NEW);
    }

    Stream<Group> existingGroups() {
        return groups.values().stream().filter(Group::exists);
    }

    /** One pass over the groups serves all the topics that were deleted together. */
    void topicDeleted(TopicId topic) {
        if (justDeletedTopics.isEmpty()) {
            loop().execute(() -> {
                Set<TopicId> deleted = Set.copyOf(justDeletedTopics);
                justDeletedTopics.clear();
                prune(group -> group.offsets().topics().stream().anyMatch(deleted::contains), expiry::ofDeletedTopics);
            });
        }
        justDeletedTopics.add(topic);
    }

    private Group group(String groupId) {
        Group group = groups.get(groupId);
        if (group == null) {
            group = new Group(groupId, table, catalog, limits, account, this::dropIfUnused);
            groups.put(groupId, group);
            account.add(StateKind.GROUPS, bytesOf(groupId));
        }
        return group;
    }

    private void dropIfUnused(Group group) {
        if (!group.exists() && group.isIdle() && groups.remove(group.groupId(), group)) {
            account.add(StateKind.GROUPS, -bytesOf(group.groupId()));
        }
    }

    /** Of a group with nothing in it. */
    private static long bytesOf(String groupId) {
        return 1500 + 2L * groupId.length();
    }

    private void scheduleSweep() {
        if (sweepScheduled || groups.isEmpty()) {
            return;
        }
        sweepScheduled = true;
        loop().schedule(expiry.sweepIntervalMillis(), () -> {
            sweepScheduled = false;
            Function<Group, GroupRemoval> expired = group -> expiry.due(group, table.time());
            prune(group -> !expired.apply(group).isEmpty(), expired);
            scheduleSweep();
        });
    }

    /** A refused removal needs no retry of its own, since the next sweep finds the same things due. */
    private void prune(Predicate<Group> affected, Function<Group, GroupRemoval> removal) {
        for (Group candidate : existingGroups().filter(affected).toList()) {
            withGroup(
                    candidate.groupId(), unused -> {}, group -> group.remove(() -> removal.apply(group), unused -> {}));
        }
    }
}
