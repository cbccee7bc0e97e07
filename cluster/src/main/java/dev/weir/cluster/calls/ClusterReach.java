package dev.weir.cluster.calls;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.group.ProgressSource;
import dev.weir.broker.host.Reach;
import dev.weir.broker.transaction.link.Enroller;
import dev.weir.broker.transaction.link.MarkerCourier;

/** Extends the ways to this node's lanes to those of every node. */
public record ClusterReach(Catalog catalog, Leaders leaders, MetadataSync sync) implements Reach {
    @Override
    public MarkerCourier courier(MarkerCourier local) {
        return new ClusterCourier(local, catalog, leaders, sync);
    }

    @Override
    public Enroller enroller(Enroller local) {
        return new ClusterEnroller(local, leaders);
    }

    @Override
    public ProgressSource progress(ProgressSource local) {
        return new ClusterProgress(local, leaders);
    }

    @Override
    public boolean hasCurrentMetadata() {
        return sync.isCurrent();
    }
}
