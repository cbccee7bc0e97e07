package dev.weir.cluster.raft;

import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;

/**
 * Ends a term without touching the disk, for a leader whose disk hangs. JRaft's own handover needs the disk, and its
 * heartbeats would keep the others from electing. Safe to use from any thread.
 */
final class DisklessStepDown {
    private final RaftHost host;
    private final LaneId lane;
    private final RaftVoter self;
    private final LeaderLease lease;
    private volatile long abandonedTerm;

    DisklessStepDown(RaftHost host, LaneId lane, RaftVoter self, LeaderLease lease) {
        this.host = host;
        this.lane = lane;
        this.self = self;
        this.lease = lease;
    }

    /** Nothing more is sent in such a term, so JRaft soon steps down by itself. */
    boolean hasAbandoned(long term) {
        return term <= abandonedTerm;
    }

    /** If the invitation fails, the others elect a leader after their usual timeout. */
    void abandon(long term, String groupId, RaftVoter successor) {
        abandonedTerm = term;
        lease.surrender(term);
        TimeoutNowRequest invitation = TimeoutNowRequest.newBuilder()
                .setGroupId(groupId)
                .setServerId(RaftPeerIds.of(self).toString())
                .setPeerId(RaftPeerIds.of(successor).toString())
                .setTerm(term)
                .build();
        var unused = host.network()
                .call(
                        successor.node(),
                        PeerCall.TIMEOUT_NOW,
                        RaftMessageCodec.request(lane, false, invitation),
                        host.electionTimeout().toMillis());
    }
}
