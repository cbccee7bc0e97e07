package dev.weir.broker.host;

import dev.weir.broker.group.ProgressSource;
import dev.weir.broker.schemas.SchemaLog;
import dev.weir.broker.share.link.ShareStates;
import dev.weir.broker.transaction.link.MarkerSender;
import dev.weir.broker.transaction.link.TransactionAborter;
import dev.weir.broker.transaction.link.TransactionEnroller;

/** How transactions, share groups, lag and the schema registry get at lanes. Each method is given the way to those that this node leads. */
public interface LaneAccess {
    LaneAccess LOCAL = new LaneAccess() {};

    default MarkerSender markerSender(MarkerSender local) {
        return local;
    }

    default TransactionEnroller enroller(TransactionEnroller local) {
        return local;
    }

    default TransactionAborter aborter(TransactionAborter local) {
        return local;
    }

    default ShareStates shareStates(ShareStates local) {
        return local;
    }

    default ProgressSource progress(ProgressSource local) {
        return local;
    }

    default SchemaLog schemaLog(SchemaLog local) {
        return local;
    }

    /** False while this node may have missed a change to a topic's settings, so that it must delete nothing by them. */
    default boolean hasCurrentMetadata() {
        return true;
    }
}
