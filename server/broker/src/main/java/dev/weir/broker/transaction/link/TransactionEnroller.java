package dev.weir.broker.transaction.link;

import java.util.function.Consumer;

/** The way from a partition or group to a transaction's coordinator. */
public interface TransactionEnroller {
    void enrol(EnrolmentRequest enrolment, Consumer<EnrolmentResult> done);
}
