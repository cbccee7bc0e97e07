package dev.weir.log;

/** How a proposed command ended. */
public enum ProposalOutcome {
    /** Committed and applied. */
    APPLIED,
    /** Refused for lack of disk space. Nothing was stored, and a retry may succeed. */
    DISK_FULL,
    /** Refused because the lane has stopped. Nothing was stored. */
    OFFLINE,
    /** Refused because this node no longer leads the lane. Nothing was stored. */
    NOT_LEADER,

    /** The lane stopped, or lost its leader, with the command in its journal: it may or may not be applied. */
    UNKNOWN,
    /** Refused because the budget for clients' state has no room for it. Nothing was stored. */
    MEMORY_FULL
}
