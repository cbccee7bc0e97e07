package dev.weir.broker.group.classic;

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
    final Map<String, Loop.Alarm> promisedIds = new HashMap<>();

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

    void promise(String memberId, Loop.Alarm lapse) {
        promisedIds.put(memberId, lapse);
        host.chargeMemory(bytesOfPromise(memberId));
    }

    private static long bytesOfPromise(String memberId) {
        return 300 + 2L * memberId.length();
    }

    Errors check(String memberId, @Nullable String instanceId, int generationNumber) {
        Errors error = memberId.equals(fencedId) ? Errors.FENCED_INSTANCE_ID : roster.check(memberId, instanceId);
        return error == Errors.NONE && generationNumber != generation.number() ? Errors.ILLEGAL_GENERATION : error;
    }

    /** Returns whether the id had been promised. */
    boolean withdrawPromise(String memberId) {
        Loop.Alarm lapse = promisedIds.remove(memberId);
        if (lapse != null) {
            lapse.cancel();
            host.chargeMemory(-bytesOfPromise(memberId));
        }
        return lapse != null;
    }

    /** Stores the current generation, at rest with these members. */
    GroupResult write(String leaderId, List<MemberRecord> members, Consumer<Errors> reply) {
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
