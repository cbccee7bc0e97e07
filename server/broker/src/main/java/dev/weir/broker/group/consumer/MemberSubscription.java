package dev.weir.broker.group.consumer;

import dev.weir.broker.group.GroupProtocol;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a member of a consumer group has said about itself.
 *
 * @param regex empty for none, as is {@code assignor}
 * @param classic null for a member that uses ConsumerGroupHeartbeat
 */
record MemberSubscription(
        @Nullable String instanceId,
        @Nullable String rackId,
        String clientId,
        String clientHost,
        int rebalanceTimeoutMillis,
        Set<String> topics,
        String regex,
        String assignor,
        @Nullable Classic classic) {
    /** What a member that uses JoinGroup has said beside that. */
    record Classic(int sessionTimeoutMillis, List<GroupProtocol> protocols) {}

    MemberSubscription withInstanceId(@Nullable String id) {
        return new MemberSubscription(
                id, rackId, clientId, clientHost, rebalanceTimeoutMillis, topics, regex, assignor, classic);
    }

    /** Whether an assignor could not tell them apart. */
    boolean asksForSameAs(MemberSubscription other) {
        return topics.equals(other.topics) && regex.equals(other.regex) && assignor.equals(other.assignor);
    }
}
