package dev.weir.broker.group.classic;

import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.message.ConsumerProtocolSubscription;
import org.apache.kafka.common.protocol.ByteBufferAccessor;

/** Reads topic names from member metadata: the one place where the broker looks inside it. */
final class SubscriptionParser {
    private static final String CONSUMER_PROTOCOL_TYPE = "consumer";

    private SubscriptionParser() {}

    /** Empty unless the group is a stable group of consumers whose subscriptions can all be read. */
    static Optional<Set<String>> of(ClassicMembership group) {
        if (group.state != GroupState.STABLE || !group.protocolType.equals(CONSUMER_PROTOCOL_TYPE)) {
            return Optional.empty();
        }
        Set<String> topics = new HashSet<>();
        for (ClassicMember member : group.roster.members()) {
            ByteBuffer metadata = ByteBuffer.wrap(
                    member.metadata(group.generation.protocolName()).get());
            try {
                // Every version starts with its number and then the fields of version 0.
                metadata.position(Short.BYTES);
                topics.addAll(new ConsumerProtocolSubscription(new ByteBufferAccessor(metadata), (short) 0).topics());
            } catch (RuntimeException malformed) {
                return Optional.empty();
            }
        }
        return Optional.of(topics);
    }
}
