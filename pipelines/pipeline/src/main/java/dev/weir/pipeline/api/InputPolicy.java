package dev.weir.pipeline.api;

/** How the engine admits an input's records. */
public final class InputPolicy {
    /** Ordered by key, not batched, with a window that just keeps the processors and outputs busy. */
    public static final InputPolicy DEFAULT =
            new InputPolicy(Ordering.KEY, 0, BatchPolicy.NONE, false, true, false, false, false);

    /** The usual field for {@link #withReplayedNacks}. */
    public static final Field<Boolean> AUTO_REPLAY_NACKS = Field.withDefault(
            "auto_replay_nacks",
            Type.bool(),
            "true",
            "If false, a message that the output refuses is logged and **discarded**.");

    private final Ordering ordering;
    private final int checkpointLimit;
    private final BatchPolicy batching;
    private final boolean lockstep;
    private final boolean replaysNacks;
    private final boolean checkpointed;
    private final boolean finite;
    private final boolean storesWindows;

    private InputPolicy(
            Ordering ordering,
            int checkpointLimit,
            BatchPolicy batching,
            boolean lockstep,
            boolean replaysNacks,
            boolean checkpointed,
            boolean finite,
            boolean storesWindows) {
        this.storesWindows = storesWindows;
        this.ordering = ordering;
        this.checkpointLimit = checkpointLimit;
        this.batching = batching;
        this.lockstep = lockstep;
        this.replaysNacks = replaysNacks;
        this.checkpointed = checkpointed;
        this.finite = finite;
    }

    /** The ordering of a pipeline that does not set {@code pipeline.ordering}. */
    public InputPolicy withDefaultOrdering(Ordering value) {
        return new InputPolicy(
                value, checkpointLimit, batching, lockstep, replaysNacks, checkpointed, finite, storesWindows);
    }

    /**
     * For an input that can read again whatever it has not committed. The engine then reads ahead, and drops what it has
     * not begun when a partition is revoked.
     *
     * @param limit how many records of a partition may be unacknowledged, unless the output's batches need more. A limit
     *     of 1 makes {@link Ordering#PARTITION} the default.
     */
    public InputPolicy withCheckpoints(int limit) {
        return new InputPolicy(
                limit == 1 ? Ordering.PARTITION : ordering,
                limit,
                batching,
                lockstep,
                replaysNacks,
                true,
                finite,
                storesWindows);
    }

    /**
     * For a checkpointed input that stores {@link Checkpoint#windows}. Without it, open sliding windows are written as
     * they are at a stop, since their records would come again in windows that are already written.
     */
    public InputPolicy withStoredWindows() {
        return new InputPolicy(ordering, checkpointLimit, batching, lockstep, replaysNacks, checkpointed, finite, true);
    }

    /** Applied to each partition by itself. */
    public InputPolicy withBatching(BatchPolicy value) {
        return new InputPolicy(
                ordering, checkpointLimit, value, lockstep, replaysNacks, checkpointed, finite, storesWindows);
    }

    /** Whether a partition's next batch waits until its previous one is acknowledged. */
    public InputPolicy withLockstep(boolean value) {
        return new InputPolicy(
                ordering, checkpointLimit, batching, value, replaysNacks, checkpointed, finite, storesWindows);
    }

    /**
     * Benthos's {@code auto_replay_nacks}. If false, a message that the output refuses is given up and not retried: its
     * {@link Intake#submit} fails, and a checkpoint moves past it.
     */
    public InputPolicy withReplayedNacks(boolean value) {
        return new InputPolicy(
                ordering, checkpointLimit, batching, lockstep, value, checkpointed, finite, storesWindows);
    }

    /**
     * Whether the input comes to an end, as a file does. A message that fails processing is then not held and tried
     * again: it stays unacknowledged, and the pipeline ends with a failure.
     */
    public InputPolicy withEnd(boolean value) {
        return new InputPolicy(
                ordering, checkpointLimit, batching, lockstep, replaysNacks, checkpointed, value, storesWindows);
    }

    public Ordering defaultOrdering() {
        return ordering;
    }

    /** 0 if the engine chooses. */
    public int checkpointLimit() {
        return checkpointLimit;
    }

    public BatchPolicy batching() {
        return batching;
    }

    public boolean isLockstep() {
        return lockstep;
    }

    public boolean replaysNacks() {
        return replaysNacks;
    }

    public boolean isCheckpointed() {
        return checkpointed;
    }

    public boolean storesWindows() {
        return storesWindows;
    }

    public boolean isFinite() {
        return finite;
    }
}
