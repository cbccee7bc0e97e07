package dev.weir.broker.transaction.link;

import dev.weir.log.transaction.TransactionMarker;
import java.util.function.Consumer;

/** Where the groups of this node take their markers. */
public interface GroupMarkers {
    /** Reports whether the offsets that the transaction left in the group are now durably committed or dropped. */
    void endTransaction(String groupId, TransactionMarker marker, Consumer<Boolean> done);
}
