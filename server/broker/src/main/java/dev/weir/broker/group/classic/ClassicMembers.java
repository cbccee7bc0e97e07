package dev.weir.broker.group.classic;

import static dev.weir.log.Invariants.invariant;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.broker.group.ClassicMemberRecord;
import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupProtocol;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Who is in a group, and who leads it. */
final class ClassicMembers {
    private final Map<String, ClassicMember> byId = new LinkedHashMap<>();
    private final Map<String, ClassicMember> byInstanceId = new HashMap<>();
    private final Group host;
    private String leaderId = "";

    ClassicMembers(Group host) {
        this.host = host;
    }

    static long bytesOf(ClassicMemberRecord member) {
        long chars = (long) member.memberId().length()
                + member.clientId().length()
                + requireNonNullElse(member.instanceId(), "").length();
        return 800
                + 2 * chars
                + member.assignment().get().length
                + member.protocols().stream()
                        .mapToLong(protocol -> 150L
                                + 2L * protocol.name().length()
                                + protocol.metadata().get().length)
                        .sum();
    }

    Collection<ClassicMember> members() {
        return byId.values();
    }

    boolean isEmpty() {
        return byId.isEmpty();
    }

    @Nullable
    ClassicMember find(String memberId) {
        return byId.get(memberId);
    }

    /** For an id that {@link #validateMember} has passed. */
    ClassicMember get(String memberId) {
        return requireNonNull(byId.get(memberId));
    }

    @Nullable
    ClassicMember staticMember(@Nullable String instanceId) {
        return instanceId == null ? null : byInstanceId.get(instanceId);
    }

    /** Whether a request comes from a current member, and not from one whose instance id has been taken over. */
    Errors validateMember(String memberId, @Nullable String instanceId) {
        ClassicMember member = instanceId == null ? find(memberId) : staticMember(instanceId);
        if (member == null) {
            return Errors.UNKNOWN_MEMBER_ID;
        }
        return member.id().equals(memberId) ? Errors.NONE : Errors.FENCED_INSTANCE_ID;
    }

    void add(ClassicMember member) {
        byId.put(member.id(), member);
        host.chargeMemory(bytesOf(member.record()));
        String instanceId = member.record().instanceId();
        if (instanceId != null) {
            invariant(byInstanceId.put(instanceId, member) == null, "two members hold one instance id");
        }
    }

    void update(ClassicMember member, ClassicMemberRecord record) {
        host.chargeMemory(bytesOf(record) - bytesOf(member.record()));
        member.update(record);
    }

    /** Answers the member's parked requests with the error. */
    void remove(ClassicMember member, Errors error) {
        if (byId.remove(member.id()) != null) {
            host.chargeMemory(-bytesOf(member.record()));
        }
        byInstanceId.remove(member.record().instanceId());
        member.failParkedRequests(error);
        if (isLeader(member)) {
            leaderId = "";
        }
    }

    void replace(ClassicMember old, ClassicMember successor) {
        boolean led = isLeader(old);
        remove(old, Errors.FENCED_INSTANCE_ID);
        add(successor);
        if (led) {
            leaderId = successor.id();
        }
    }

    String leaderId() {
        return leaderId;
    }

    void setLeader(String memberId) {
        leaderId = memberId;
    }

    boolean isLeader(ClassicMember member) {
        return member.id().equals(leaderId);
    }

    /** Keeps the leader if it has joined, or else takes the oldest member that has. False if none has. */
    boolean electLeader() {
        ClassicMember leader = find(leaderId);
        if (leader != null && leader.hasJoined()) {
            return true;
        }
        Optional<ClassicMember> oldest =
                members().stream().filter(ClassicMember::hasJoined).findFirst();
        oldest.ifPresent(member -> leaderId = member.id());
        return oldest.isPresent();
    }

    List<ClassicMemberRecord> records() {
        return members().stream().map(ClassicMember::record).toList();
    }

    boolean allSupport(String protocolName) {
        return members().stream().allMatch(member -> member.record().supports(protocolName));
    }

    /** Each member votes for the first of its protocols that all support. A tie goes to the oldest voter's choice. */
    static String electProtocol(List<ClassicMemberRecord> voters) {
        Map<String, Boolean> shared = new HashMap<>();
        Map<String, Integer> votes = new LinkedHashMap<>();
        for (ClassicMemberRecord voter : voters) {
            voter.protocols().stream()
                    .map(GroupProtocol::name)
                    .filter(name -> shared.computeIfAbsent(
                            name, unused -> voters.stream().allMatch(each -> each.supports(name))))
                    .findFirst()
                    .ifPresent(name -> votes.merge(name, 1, Integer::sum));
        }
        return Collections.max(votes.entrySet(), Map.Entry.comparingByValue()).getKey();
    }

    int rebalanceTimeoutMillis() {
        return members().stream()
                .mapToInt(member -> member.record().rebalanceTimeoutMillis())
                .max()
                .orElse(0);
    }
}
