package dev.weir.broker.group.classic;

import dev.weir.broker.group.store.MemberRecord;
import dev.weir.broker.group.store.MembershipRecord;
import dev.weir.log.loop.Loop;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongConsumer;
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

    private final LongConsumer hold;

    ClassicMembership(LongConsumer hold) {
        this.hold = hold;
        roster = new ClassicMembers(hold);
    }

    void promise(String memberId, Loop.Alarm lapse) {
        promisedIds.put(memberId, lapse);
        hold.accept(bytesOfPromise(memberId));
    }

    private static long bytesOfPromise(String memberId) {
        return 300 + 2L * memberId.length();
    }

    Errors check(String memberId, @Nullable String instanceId, int generationNumber) {
        Errors error = roster.check(memberId, instanceId);
        return error == Errors.NONE && generationNumber != generation.number() ? Errors.ILLEGAL_GENERATION : error;
    }

    /** Returns whether the id had been promised. */
    boolean withdrawPromise(String memberId) {
        Loop.Alarm lapse = promisedIds.remove(memberId);
        if (lapse != null) {
            lapse.cancel();
            hold.accept(-bytesOfPromise(memberId));
        }
        return lapse != null;
    }

    boolean isAt(GroupState expectedState, GroupGeneration expectedGeneration) {
        return state == expectedState && generation.equals(expectedGeneration);
    }

    MembershipRecord toRecord(long nowMillis, Function<ClassicMember, MemberRecord> recordOf) {
        List<MemberRecord> members = roster.members().stream().map(recordOf).toList();
        return new MembershipRecord(
                protocolType, generation.number(), generation.protocolName(), roster.leaderId(), nowMillis, members);
    }
}
