package dev.weir.broker.catalog;

import java.util.Set;

/** The names of Kafka's internal topics. Weir keeps that state in lanes, so no topic may take these names. */
public final class InternalTopics {
    private static final Set<String> NAMES = Set.of("__consumer_offsets", "__transaction_state", "__share_group_state");

    private InternalTopics() {}

    public static boolean contains(String name) {
        return NAMES.contains(name);
    }
}
