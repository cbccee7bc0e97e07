package dev.weir.cluster.workarounds;

import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.entity.NodeId;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.rpc.RaftServerService;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import com.google.protobuf.Message;

/**
 * JRaft offers no call that ends a leader's term. It does step down for an invitation from a later term, though, and stands
 * for election when it gets that invitation again.
 */
public final class ForcedElection {
    private ForcedElection() {}

    /** Ends the term that the node leads, and has it stand again at once. Blocks. */
    public static void standAgain(Node node, long term) {
        TimeoutNowRequest request =
                invitation(node.getNodeId(), node.getNodeId().getPeerId(), term + 1);
        for (int step = 0; step < 2; step++) {
            ((RaftServerService) node).handleTimeoutNowRequest(request, new RpcRequestClosure(null) {
                @Override
                public void sendResponse(Message unheard) {}
            });
        }
    }

    static TimeoutNowRequest invitation(NodeId from, PeerId to, long term) {
        return TimeoutNowRequest.newBuilder()
                .setGroupId(from.getGroupId())
                .setServerId(from.getPeerId().toString())
                .setPeerId(to.toString())
                .setTerm(term)
                .build();
    }
}
