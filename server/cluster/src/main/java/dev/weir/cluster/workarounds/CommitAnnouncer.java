package dev.weir.cluster.workarounds;

import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.rpc.RaftServerService;
import com.alipay.sofa.jraft.rpc.RpcRequests.ReadIndexRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.ReadIndexResponse;
import com.alipay.sofa.jraft.rpc.RpcResponseClosureAdapter;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * JRaft tells followers what has committed only with the next entry or heartbeat. Asking it for a read index makes it send
 * heartbeats at once. Safe to use from any thread.
 */
public final class CommitAnnouncer {
    private final Executor blocking;
    private final AtomicBoolean due = new AtomicBoolean();

    public CommitAnnouncer(Executor blocking) {
        this.blocking = blocking;
    }

    /** JRaft may hold its lock while it waits for the disk, so the caller's thread does not take it. */
    public void announceSoon(Node leader) {
        if (due.compareAndSet(false, true)) {
            blocking.execute(() -> {
                due.set(false);
                ((RaftServerService) leader)
                        .handleReadIndexRequest(
                                ReadIndexRequest.newBuilder()
                                        .setGroupId(leader.getGroupId())
                                        .setServerId(
                                                leader.getNodeId().getPeerId().toString())
                                        .build(),
                                new RpcResponseClosureAdapter<ReadIndexResponse>() {
                                    @Override
                                    public void run(Status status) {}
                                });
            });
        }
    }
}
