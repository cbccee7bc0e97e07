package dev.weir.broker.group.store;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a member of a consumer group has said about itself.
 *
 * @param regex empty for none, as is {@code assignor}
 */
public record MemberSubscription(
        @Nullable String instanceId,
        @Nullable String rackId,
        String clientId,
        String clientHost,
        int rebalanceTimeoutMillis,
        Set<String> topics,
        String regex,
        String assignor) {}
