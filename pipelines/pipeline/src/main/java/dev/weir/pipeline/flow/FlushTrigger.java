package dev.weir.pipeline.flow;

/** Why a batch was formed: the {@code mechanism} label of {@code batch_created}. */
public enum FlushTrigger {
    COUNT,
    SIZE,
    PERIOD,
    CHECK,
    /** The byte budget filled first. */
    BUDGET,
    /** No record could join it without an acknowledgement first. */
    BLOCKED,
    /** A partition is ending. */
    DRAIN,
    RETRY
}
