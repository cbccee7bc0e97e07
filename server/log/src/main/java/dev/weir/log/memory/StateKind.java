package dev.weir.log.memory;

/** What clients can make a node hold. Each kind has a share of the budget that no other can take. */
public enum StateKind {
    TOPICS("topics and settings", 1, true),
    ACCESS("ACLs, users and quotas", 1, true),
    COMMITS("committed offsets", 1, true),
    GROUPS("groups and members", 1, true),
    TRANSACTIONS("transactions", 1, true),
    PRODUCERS("idempotent producers", 1, true),
    SEGMENTS("segments and aborted transactions", 0, true),
    FETCH_SESSIONS("fetch sessions", 2, false),
    /** Those that found no room to wait in. */
    IMMEDIATE_FETCHES("immediate fetches", 1, false),
    LAG("lag reports", 4, false),
    PLOTS("the console's plots", 1, false);

    final String label;
    final int partsOf32;
    final boolean isStored;

    StateKind(String label, int partsOf32, boolean isStored) {
        this.label = label;
        this.partsOf32 = partsOf32;
        this.isStored = isStored;
    }

    public long shareOf(long budgetBytes) {
        return budgetBytes / 32 * partsOf32;
    }
}
