package dev.weir.broker.group;

import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A member of a classic group.
 *
 * @param instanceId set for a static member
 * @param protocols in the member's order of preference
 */
public record ClassicMemberRecord(
        String memberId,
        @Nullable String instanceId,
        String clientId,
        String clientHost,
        int sessionTimeoutMillis,
        int rebalanceTimeoutMillis,
        List<GroupProtocol> protocols,
        Bytes assignment) {
    public static final Bytes NO_ASSIGNMENT = Bytes.wrap(new byte[0]);

    public boolean supports(String protocolName) {
        return protocols.stream().anyMatch(protocol -> protocol.name().equals(protocolName));
    }

    public ClassicMemberRecord withAssignment(Bytes newAssignment) {
        return new ClassicMemberRecord(
                memberId,
                instanceId,
                clientId,
                clientHost,
                sessionTimeoutMillis,
                rebalanceTimeoutMillis,
                protocols,
                newAssignment);
    }
}
