package dev.weir.broker.api;

import org.apache.kafka.common.utils.internals.ImplicitLinkedHashCollection;

/**
 * Kafka's keyed lists are hash tables that probe linearly and do not spread their hashes. Names such as {@code topic-1} and
 * {@code topic-2} hash to neighbouring slots, so filling one that grows as it goes takes quadratic time.
 */
public final class KeyedLists {
    /** With this much room, such names take about one probe each, up to 100,000 of them. */
    private static final int SPARE_ROOM = 8;

    private static final int FEW = 64;

    private KeyedLists() {}

    /** Prepares a list that is still empty. */
    public static void makeRoom(ImplicitLinkedHashCollection<?> list, int elements) {
        if (elements > FEW) {
            list.clear(SPARE_ROOM * elements);
        }
    }
}
