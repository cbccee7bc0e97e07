package dev.weir.log.transaction;

/**
 * Counts the transactions of one producer from 1. Appends and markers carry it, so that one which comes late or twice
 * cannot be taken for a part of the next transaction. Clients never see it.
 */
public record TransactionNumber(long value) {
    /** Before the first transaction, and on an append that belongs to none. */
    public static final TransactionNumber NONE = new TransactionNumber(0);

    public TransactionNumber next() {
        return new TransactionNumber(value + 1);
    }

    public boolean isAfter(TransactionNumber other) {
        return value > other.value;
    }
}
