package dev.weir.broker.catalog;

import dev.weir.log.TopicId;
import java.util.Set;

/** The names of Kafka's internal topics. Weir keeps that state in lanes, so no topic may take these names. */
public final class InternalTopics {
    /** The one that clients can read. */
    public static final String OFFSETS = "__consumer_offsets";

    /** It is the same in every cluster, and groups' offsets are stored under it, so it may never change. */
    public static final TopicId OFFSETS_ID = new TopicId(0x5765697220634f66L, 0x6673657473000001L);

    private static final Set<String> NAMES = Set.of(OFFSETS, "__transaction_state", "__share_group_state");

    private InternalTopics() {}

    public static boolean contains(String name) {
        return NAMES.contains(name);
    }
}
