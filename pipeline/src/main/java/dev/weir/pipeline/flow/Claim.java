package dev.weir.pipeline.flow;

/** The source records that a parcel derives from. */
public interface Claim {
    /** Whether work for these records should no longer be started. */
    boolean isCancelled();

    /** Notes that something derived from the records was thrown away unwritten, so they must not be acknowledged. */
    void forfeit();

    /** Whether a refusal that nothing handles is retried, as opposed to being reported to the input. */
    boolean isReplayed();

    /** Counts parcels that are queued for processors or running in them. */
    void processing(int change);

    /** Counts messages that will move without a flush: those being written, and those waiting to be retried. */
    void writing(int change);
}
