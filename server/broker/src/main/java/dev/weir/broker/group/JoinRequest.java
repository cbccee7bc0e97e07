package dev.weir.broker.group;

import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** A JoinGroup request with what its connection and version add to it. */
public record JoinRequest(JoinGroupRequestData data, RequestOrigin origin) {
    /** Keeps a member id well inside the longest string that the protocol can carry. */
    private static final int MAX_ID_PREFIX_CHARS = 1_000;

    /** Such a client takes an id first, so that its retries do not each add a member. */
    public boolean requiresKnownMemberId() {
        return origin.version() >= 4;
    }

    public boolean canSkipAssignment() {
        return origin.version() >= 9;
    }

    public String newMemberId() {
        String name = Objects.requireNonNullElse(data.groupInstanceId(), origin.clientId());
        // Cut by code point, since half a surrogate pair would not survive the trip to the client and back.
        int kept = Math.min(MAX_ID_PREFIX_CHARS, name.codePointCount(0, name.length()));
        return name.substring(0, name.offsetByCodePoints(0, kept)) + "-" + UUID.randomUUID();
    }

    public List<GroupProtocol> protocols() {
        return data.protocols().stream()
                .map(protocol -> new GroupProtocol(protocol.name(), Bytes.wrap(protocol.metadata())))
                .toList();
    }

    public ClassicMemberRecord asNewMember(String memberId) {
        return asMember(memberId, data.groupInstanceId(), ClassicMemberRecord.NO_ASSIGNMENT);
    }

    public ClassicMemberRecord asSuccessorOf(ClassicMemberRecord earlier, String memberId) {
        return asMember(memberId, earlier.instanceId(), earlier.assignment());
    }

    private ClassicMemberRecord asMember(String memberId, @Nullable String instanceId, Bytes assignment) {
        // Version 0 has no rebalance timeout.
        int rebalanceTimeout = data.rebalanceTimeoutMs() < 0 ? data.sessionTimeoutMs() : data.rebalanceTimeoutMs();
        return new ClassicMemberRecord(
                memberId,
                instanceId,
                origin.clientId(),
                origin.clientHost(),
                data.sessionTimeoutMs(),
                rebalanceTimeout,
                protocols(),
                assignment);
    }
}
