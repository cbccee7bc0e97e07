package dev.weir.cluster;

import dev.weir.cluster.raft.Replica;
import dev.weir.cluster.view.ClusterView;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notices that the node's disk hangs, and then gives up the lanes that others could lead. */
final class DiskWatch {
    private static final Logger LOG = LoggerFactory.getLogger(DiskWatch.class);

    private final LongSupplier waitNanos;
    private final Duration patience;
    private volatile boolean hangs;

    DiskWatch(LongSupplier waitNanos, Duration patience) {
        this.waitNanos = waitNanos;
        this.patience = patience;
    }

    /** As of the last check. Callable from any thread. */
    boolean isHung() {
        return hangs;
    }

    /** For one thread. */
    void check(List<Replica> replicas, ClusterView view) {
        boolean before = hangs;
        hangs = waitNanos.getAsLong() > patience.toNanos();
        if (hangs) {
            replicas.forEach(replica -> replica.stepDownWithoutDisk(
                    node -> view.replica(node, replica.id()) != null && !view.diskHangs(node)));
        }
        if (hangs && !before) {
            LOG.warn(
                    "The disk has not answered for {} ms, so other nodes take over the lanes that they can",
                    patience.toMillis());
        } else if (before && !hangs) {
            LOG.info("The disk answers again");
        }
    }
}
