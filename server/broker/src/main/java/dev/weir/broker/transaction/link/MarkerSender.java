package dev.weir.broker.transaction.link;

import dev.weir.log.transaction.TransactionMarker;
import java.util.function.Consumer;

/** The way from a coordinator to a transaction's partitions and groups. Sending a marker again is harmless. */
public interface MarkerSender {
    /** Reports whether every participant that still exists now has the marker durably. */
    void deliver(TransactionMarker marker, TransactionParticipants participants, Consumer<Boolean> done);
}
