package dev.weir.broker.group.consumer;

import dev.weir.broker.group.store.ConsumerGroupRecords;
import dev.weir.log.PartitionId;
import dev.weir.log.table.TableChange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The members of a consumer group, and which of their changes the table has yet to hear of. */
final class ConsumerMembers {
    final Set<PartitionId> heldByAnyone = new HashSet<>();
    int epoch;
    long emptySinceMillis;

    private final ConsumerHost host;
    private final Map<String, ConsumerMember> byId = new HashMap<>();
    private final Map<String, ConsumerMember> byInstance = new HashMap<>();
    private final Set<String> unstored = new LinkedHashSet<>();
    /** Bounded by the requests that connections may have in flight. */
    private List<Consumer<Errors>> waiting = new ArrayList<>();

    private Set<String> beingStored = Set.of();

    ConsumerMembers(ConsumerHost host) {
        this.host = host;
    }

    Collection<ConsumerMember> members() {
        return byId.values();
    }

    @Nullable
    ConsumerMember withId(String memberId) {
        return byId.get(memberId);
    }

    @Nullable
    ConsumerMember withInstance(@Nullable String instanceId) {
        return byInstance.get(instanceId);
    }

    void add(ConsumerMember member) {
        byId.put(member.id, member);
        if (member.subscription.instanceId() != null) {
            byInstance.put(member.subscription.instanceId(), member);
        }
        heldByAnyone.addAll(member.held.keySet());
    }

    void remove(ConsumerMember member) {
        byId.remove(member.id);
        byInstance.remove(member.subscription.instanceId());
        member.held.keySet().forEach(heldByAnyone::remove);
        member.session.cancel();
        member.revocation.cancel();
        changed(member);
        if (byId.isEmpty()) {
            emptySinceMillis = host.loop().nowMillis();
        }
    }

    void changed(ConsumerMember member) {
        unstored.add(member.id);
    }

    /** Reports once all that has changed is durable, so that no member acts on a state which a restart would forget. */
    void whenStored(Consumer<Errors> done) {
        waiting.add(done);
        if (beingStored.isEmpty()) {
            store();
        }
    }

    List<TableChange> removals() {
        return Stream.concat(
                        Stream.of(ConsumerGroupRecords.removeGroup(host.groupId())),
                        Stream.concat(unstored.stream(), beingStored.stream())
                                .map(memberId -> ConsumerGroupRecords.removeMember(host.groupId(), memberId)))
                .toList();
    }

    /** For an empty group whose {@link #removals} somebody else will write. */
    void forgetChanges() {
        unstored.clear();
        beingStored = Set.of();
    }

    private void store() {
        List<Consumer<Errors>> served = waiting;
        waiting = new ArrayList<>();
        if (unstored.isEmpty()) {
            served.forEach(done -> done.accept(Errors.NONE));
            return;
        }
        List<TableChange> changes = new ArrayList<>();
        changes.add(ConsumerGroupRecords.putGroup(host.groupId(), epoch, emptySinceMillis));
        for (String memberId : unstored) {
            ConsumerMember member = byId.get(memberId);
            changes.add(
                    member == null
                            ? ConsumerGroupRecords.removeMember(host.groupId(), memberId)
                            : ConsumerGroupRecords.putMember(host.groupId(), member.toRecord()));
        }
        beingStored = new LinkedHashSet<>(unstored);
        unstored.clear();
        host.storeMembers(changes, error -> {
            if (error != Errors.NONE) {
                unstored.addAll(beingStored);
            }
            beingStored = Set.of();
            served.forEach(done -> done.accept(error));
            if (!waiting.isEmpty()) {
                store();
            }
        });
    }
}
