package dev.weir.broker.group.classic;

/** Where a classic group stands. */
enum GroupState {
    EMPTY("Empty"),
    /** Waiting for the members to join. */
    PREPARING_REBALANCE("PreparingRebalance"),
    /** Waiting for the leader's assignment to arrive and be stored. */
    COMPLETING_REBALANCE("CompletingRebalance"),
    STABLE("Stable");

    private final String wireName;

    GroupState(String wireName) {
        this.wireName = wireName;
    }

    String wireName() {
        return wireName;
    }
}
