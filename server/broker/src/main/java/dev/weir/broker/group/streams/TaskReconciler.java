package dev.weir.broker.group.streams;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.streams.StreamsGroupRecords.GroupRecord;
import dev.weir.log.table.TableChange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * Stores the steps of members. No two targets have the same active task, nor two copies of a task in one process, so the steps of
 * different members are stored side by side. Whatever changes the members or the targets waits for those in flight.
 */
record TaskReconciler(Group host, StreamsMembers roster) {
    /**
     * A member as its request shows it.
     *
     * @param stored the one whose place it takes, which is null for a newcomer and has another id for a successor
     * @param owned what it says that it runs, if it says
     */
    record Arrival(
            @Nullable StreamsMember stored,
            StreamsMember member,
            Optional<Set<Task>> owned,
            Map<Task, Long> offsets,
            boolean asksForShutdown) {}

    /** The next heartbeat of any member shares out their tasks, which keeps this write small enough for a full disk. */
    GroupResult removeMembers(Set<String> memberIds, @Nullable String shutdownBy, Consumer<Errors> reply) {
        List<TableChange> records = new ArrayList<>();
        memberIds.forEach(memberId -> records.add(removal(memberId)));
        if (!records.isEmpty()) {
            records.add(put(new GroupRecord(
                    roster.group().epoch() + 1, host.loop().nowMillis(), shutdownAfter(memberIds, shutdownBy), null)));
        }
        return GroupResult.writeToFreeSpace(records, reply);
    }

    GroupResult pause(StreamsMember member, @Nullable String shutdownBy, Consumer<Errors> reply) {
        GroupRecord group = roster.group();
        return GroupResult.write(
                List.of(
                        put(member.withProgress(member.progress().paused())),
                        put(new GroupRecord(
                                group.epoch(),
                                group.emptySinceMillis(),
                                shutdownAfter(Set.of(member.memberId()), shutdownBy),
                                group.assigned()))),
                reply);
    }

    /** A request to shut down lasts until every member has stopped, so the application can then be started again. */
    private @Nullable String shutdownAfter(Set<String> stopping, @Nullable String askingNow) {
        String asking =
                roster.group().shutdownBy() == null ? askingNow : roster.group().shutdownBy();
        return asking != null
                        && roster.members().stream()
                                .anyMatch(member -> !stopping.contains(member.memberId())
                                        && !member.progress().isPaused())
                ? asking
                : null;
    }

    /** Takes the member one step, after working out new targets if what they depend on has changed. */
    GroupResult reconcile(Arrival arrival, StreamsTopology topology, TaskAssignor.Goal goal, Consumer<Errors> reply) {
        StreamsMember stored = arrival.stored();
        StreamsMember member = arrival.member();
        String formerId = stored == null ? member.memberId() : stored.memberId();
        GroupRecord group = roster.group();
        List<TableChange> records = new ArrayList<>();
        if (!formerId.equals(member.memberId())) {
            records.add(removal(formerId));
        }
        boolean changed = stored == null || !member.profile().isAssignedAlike(stored.profile());
        boolean reassigns = changed || !goal.equals(group.assigned());
        String shutdownBy =
                group.shutdownBy() == null && arrival.asksForShutdown() ? member.memberId() : group.shutdownBy();
        int epoch = group.epoch();
        if (reassigns || !Objects.equals(shutdownBy, group.shutdownBy())) {
            if (host.isWritingMembership()) {
                return GroupResult.RETRY;
            }
            if (stored == null && !topology.equals(roster.topology())) {
                records.add(StreamsGroupRecords.putTopology(host.groupId(), topology));
            }
            Map<String, StreamsMember> retargeted =
                    reassigns ? retarget(arrival, formerId, topology, goal) : new HashMap<>();
            epoch += changed || !retargeted.isEmpty() ? 1 : 0;
            records.add(put(new GroupRecord(epoch, group.emptySinceMillis(), shutdownBy, goal)));
            member = requireNonNullElse(retargeted.remove(member.memberId()), member);
            retargeted.values().forEach(other -> records.add(put(other)));
        }
        String processId = member.profile().processId();
        StreamsMember next = member.withProgress(member.progress()
                .reconcile(epoch, arrival.owned(), task -> roster.leavesFree(task, processId, formerId)));
        if (!next.equals(stored)) {
            records.add(put(next));
        }
        return GroupResult.write(records, reply);
    }

    /** The members whose targets change, by id and with their new targets. */
    private Map<String, StreamsMember> retarget(
            Arrival arrival, String formerId, StreamsTopology topology, TaskAssignor.Goal goal) {
        Map<Boolean, List<StreamsMember>> byLateness = Stream.concat(
                        roster.members().stream()
                                .filter(other -> !other.memberId().equals(formerId)),
                        Stream.of(arrival.member()))
                .sorted(Comparator.comparing(StreamsMember::memberId))
                .collect(Collectors.partitioningBy(member -> member.isBehind(topology)));
        List<StreamsMember> current = requireNonNull(byLateness.get(false));
        List<Set<Task>> shares = TaskAssignor.assign(
                goal,
                topology,
                current.stream()
                        .map(member -> new TaskAssignor.Candidate(
                                member.profile().processId(),
                                member.profile().tags(),
                                member.progress().target(),
                                member.memberId().equals(arrival.member().memberId())
                                        ? arrival.offsets()
                                        : roster.offsets.of(member.memberId()).reached()))
                        .toList());
        Map<String, StreamsMember> retargeted = new HashMap<>();
        BiConsumer<StreamsMember, Set<Task>> aim = (member, share) -> {
            if (!member.progress().target().equals(share)) {
                retargeted.put(
                        member.memberId(), member.withProgress(member.progress().withTarget(share)));
            }
        };
        for (int i = 0; i < current.size(); i++) {
            aim.accept(current.get(i), shares.get(i));
        }
        requireNonNull(byLateness.get(true)).forEach(member -> aim.accept(member, Set.of()));
        return retargeted;
    }

    private TableChange removal(String memberId) {
        return TableChange.remove(StreamsGroupRecords.memberKey(host.groupId(), memberId));
    }

    private TableChange put(StreamsMember member) {
        return StreamsGroupRecords.putMember(host.groupId(), member);
    }

    private TableChange put(GroupRecord group) {
        return StreamsGroupRecords.putGroup(host.groupId(), group);
    }
}
