package dev.weir.broker.group.classic;

import dev.weir.broker.group.ClassicMemberRecord;
import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupResult;
import dev.weir.log.loop.Loop;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The facts about a group, which {@link RebalanceController} and the request classes change. */
final class ClassicMembership {
    final ClassicMembers roster;
    /** Ids given out with MEMBER_ID_REQUIRED, whose owners have yet to come back with them. */
    final Map<String, Loop.Alarm> pendingMembers = new HashMap<>();

    GroupState state = GroupState.EMPTY;
    GroupGeneration generation = GroupGeneration.NONE;
    /** Empty until a member joins; it outlasts the members. */
    String protocolType = "";

    long emptySinceMillis;

    /** The member whose successor is being stored. What it committed now could land after the successor has begun to read. */
    @Nullable
    String fencedId;

    private final Group host;

    ClassicMembership(Group host) {
        this.host = host;
        roster = new ClassicMembers(host);
    }

    void addPendingMember(String memberId, Loop.Alarm lapse) {
        pendingMembers.put(memberId, lapse);
        host.chargeMemory(bytesOfPendingMember(memberId));
    }

    private static long bytesOfPendingMember(String memberId) {
        return 300 + 2L * memberId.length();
    }

    Errors validateMember(String memberId, @Nullable String instanceId, int generationNumber) {
        Errors error =
                memberId.equals(fencedId) ? Errors.FENCED_INSTANCE_ID : roster.validateMember(memberId, instanceId);
        return error == Errors.NONE && generationNumber != generation.number() ? Errors.ILLEGAL_GENERATION : error;
    }

    /** Returns whether there was one. */
    boolean removePendingMember(String memberId) {
        Loop.Alarm lapse = pendingMembers.remove(memberId);
        if (lapse != null) {
            lapse.cancel();
            host.chargeMemory(-bytesOfPendingMember(memberId));
        }
        return lapse != null;
    }

    /** Stores the current generation, at rest with these members. */
    GroupResult write(String leaderId, List<ClassicMemberRecord> members, Consumer<Errors> reply) {
        var record = new MembershipRecord(
                protocolType,
                generation.number(),
                generation.protocolName(),
                leaderId,
                host.loop().nowMillis(),
                members);
        return GroupResult.write(List.of(record.put(host.groupId())), reply);
    }
}
