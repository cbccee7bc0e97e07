package dev.weir.log.transaction;

/** How a transaction ends. */
public enum TransactionDecision {
    ABORT,
    COMMIT;

    public static TransactionDecision of(boolean commits) {
        return commits ? COMMIT : ABORT;
    }

    /** The stored form, which is also the type of Kafka's control record. */
    public byte code() {
        return (byte) (this == COMMIT ? 1 : 0);
    }
}
