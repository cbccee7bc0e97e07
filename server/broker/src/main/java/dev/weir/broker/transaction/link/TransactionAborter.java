package dev.weir.broker.transaction.link;

import dev.weir.log.LaneId;
import dev.weir.log.transaction.TransactionNumber;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;

/** Has a coordinator abort a transaction of which only the producer is known. Callable from any thread. */
public interface TransactionAborter {
    /** Reports {@link Errors#NONE} once every marker is stored, and {@link Errors#INVALID_PRODUCER_ID_MAPPING} if the lane owes the transaction nothing. */
    void abort(LaneId coordinator, long producerId, TransactionNumber number, Consumer<Errors> done);
}
