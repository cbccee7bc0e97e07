package dev.weir.broker.group.consumer;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a member of a consumer group has said about itself.
 *
 * @param regex empty for none, as is {@code assignor}
 */
record MemberSubscription(
        @Nullable String instanceId,
        @Nullable String rackId,
        String clientId,
        String clientHost,
        int rebalanceTimeoutMillis,
        Set<String> topics,
        String regex,
        String assignor) {
    /** Whether an assignor could not tell them apart. */
    boolean asksForSameAs(MemberSubscription other) {
        return topics.equals(other.topics) && regex.equals(other.regex) && assignor.equals(other.assignor);
    }
}
