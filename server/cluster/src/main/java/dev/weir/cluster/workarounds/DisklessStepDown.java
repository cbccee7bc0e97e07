package dev.weir.cluster.workarounds;

import com.alipay.sofa.jraft.entity.NodeId;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;

/**
 * Ends a term without touching the disk, for a leader whose disk hangs. JRaft's own handover needs the disk, and its
 * heartbeats would keep the others from electing. Safe to use from any thread.
 */
public final class DisklessStepDown {

    private final LeaderLease lease;
    private volatile long abandonedTerm;

    public DisklessStepDown(LeaderLease lease) {

        this.lease = lease;
    }

    /** Nothing more is sent in such a term, so JRaft soon steps down by itself. */
    public boolean hasAbandoned(long term) {
        return term <= abandonedTerm;
    }

    /** Returns the invitation to send the successor. If that fails, the others elect a leader after their usual timeout. */
    public TimeoutNowRequest abandon(long term, NodeId self, PeerId successor) {
        abandonedTerm = term;
        lease.surrender(term);
        return ForcedElection.invitation(self, successor, term);
    }
}
