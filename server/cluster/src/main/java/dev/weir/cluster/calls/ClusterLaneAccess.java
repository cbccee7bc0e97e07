package dev.weir.cluster.calls;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.group.ProgressSource;
import dev.weir.broker.host.LaneAccess;
import dev.weir.broker.schemas.SchemaLog;
import dev.weir.broker.share.link.ShareStates;
import dev.weir.broker.transaction.link.MarkerSender;
import dev.weir.broker.transaction.link.TransactionAborter;
import dev.weir.broker.transaction.link.TransactionEnroller;

/** Extends the ways to this node's lanes to those of every node. */
public record ClusterLaneAccess(Catalog catalog, LeaderClient leaders, MetadataSync sync) implements LaneAccess {
    @Override
    public MarkerSender markerSender(MarkerSender local) {
        return new ClusterMarkerSender(local, catalog, leaders, sync);
    }

    @Override
    public TransactionEnroller enroller(TransactionEnroller local) {
        return new ClusterEnroller(local, leaders);
    }

    @Override
    public TransactionAborter aborter(TransactionAborter local) {
        return new ClusterAborter(local, leaders);
    }

    @Override
    public ShareStates shareStates(ShareStates local) {
        return new ClusterShareStates(local, catalog, leaders);
    }

    @Override
    public ProgressSource progress(ProgressSource local) {
        return new ClusterProgress(local, leaders);
    }

    @Override
    public SchemaLog schemaLog(SchemaLog local) {
        return new ClusterSchemaLog(local, leaders, sync);
    }

    @Override
    public boolean hasCurrentMetadata() {
        return sync.isCurrent();
    }
}
