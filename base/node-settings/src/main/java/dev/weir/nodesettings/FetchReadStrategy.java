package dev.weir.nodesettings;

/** How a fetch that is short of data waits for more. */
public enum FetchReadStrategy {
    /** Woken by the partitions that change. */
    NON_POLLING,
    /** Like {@link #NON_POLLING}, after a pause that lets more data gather. */
    NON_POLLING_WITH_DEBOUNCE,
    /** Reads every partition again on a timer. */
    POLLING
}
