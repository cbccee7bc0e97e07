package dev.weir.pipeline.api;

/** How an output wants to be written to. */
public final class OutputPolicy {
    /** What an output does with the rest of a batch when it refuses one message. */
    public enum Order {
        /**
         * It never accepts a message after refusing an earlier one with the same key: the batch fails as a whole, or the
         * output stops at the first failure, or its client keeps the order. Batches hold many messages of a key.
         */
        KEPT,
        /** It may accept a later message while refusing an earlier one. Batches hold one message of each key. */
        NOT_KEPT
    }

    private final Order order;
    private final int maxInFlight;
    private final BatchPolicy batching;
    private final boolean inputOrder;

    private OutputPolicy(Order order, int maxInFlight, BatchPolicy batching, boolean inputOrder) {
        this.order = order;
        this.maxInFlight = maxInFlight;
        this.batching = batching;
        this.inputOrder = inputOrder;
    }

    /** One write at a time, of batches as the processors left them. */
    public static OutputPolicy of(Order order) {
        return new OutputPolicy(order, 1, BatchPolicy.NONE, false);
    }

    /** The usual {@code max_in_flight} field. */
    public static Field<Integer> maxInFlightField(int defaultValue) {
        return Field.withDefault(
                "max_in_flight",
                Type.integer(1),
                Integer.toString(defaultValue),
                "How many batches are written at once. No key is in two of them.");
    }

    public OutputPolicy withMaxInFlight(int batches) {
        if (batches < 1) {
            throw new IllegalArgumentException("maxInFlight must be at least 1");
        }
        return new OutputPolicy(order, batches, batching, inputOrder);
    }

    public OutputPolicy withBatching(BatchPolicy policy) {
        return new OutputPolicy(order, maxInFlight, policy, inputOrder);
    }

    /** For an output that is one sequence, such as a file: records without a key reach it in the order of their input. */
    public OutputPolicy withInputOrder() {
        return new OutputPolicy(order, maxInFlight, batching, true);
    }

    public boolean wantsInputOrder() {
        return inputOrder;
    }

    public Order order() {
        return order;
    }

    public int maxInFlight() {
        return maxInFlight;
    }

    public BatchPolicy batching() {
        return batching;
    }
}
