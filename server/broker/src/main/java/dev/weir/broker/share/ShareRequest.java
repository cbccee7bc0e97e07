package dev.weir.broker.share;

import dev.weir.broker.api.WireStrings;
import dev.weir.log.PartitionId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/**
 * What ShareFetch and ShareAcknowledge have in common.
 *
 * @param named the partitions that join the session, if they are not in it
 * @param allowance it has no records in a request that only acknowledges
 */
record ShareRequest(
        @Nullable String groupId,
        @Nullable String memberId,
        int sessionEpoch,
        Set<PartitionId> named,
        List<PartitionId> forgotten,
        Map<PartitionId, Acknowledgements> acknowledged,
        Acquisition.Allowance allowance,
        int minBytes,
        int maxWaitMillis) {
    static final int OPENS_SESSION = 0;
    static final int CLOSES_SESSION = -1;
    static final Acquisition.Allowance NO_RECORDS = new Acquisition.Allowance(0, 0, true, false);

    /** As in Kafka, whose clients send a UUID. */
    private static final int LONGEST_MEMBER_ID = 36;

    boolean fetches() {
        return allowance.records() > 0 && sessionEpoch != CLOSES_SESSION;
    }

    /** What is wrong with it, whatever state the session is in. */
    ApiError validate() {
        if (groupId == null || groupId.isEmpty() || !WireStrings.canEcho(groupId)) {
            return new ApiError(Errors.INVALID_REQUEST, "The group id is missing or too long.");
        } else if (memberId == null || memberId.isEmpty() || memberId.length() > LONGEST_MEMBER_ID) {
            return new ApiError(Errors.INVALID_REQUEST, "A member id has 1 to " + LONGEST_MEMBER_ID + " characters.");
        } else if (sessionEpoch == OPENS_SESSION && !acknowledged.isEmpty()) {
            return new ApiError(Errors.INVALID_REQUEST, "The request that opens a session cannot acknowledge records.");
        }
        return ApiError.NONE;
    }
}
